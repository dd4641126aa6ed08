//! The conventions, a policy's corrections, and the figures on a corpus of real objects.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Health::{self, Failed, Ready, Suspended, Unknown, Working};
use super::{read, read_with};
use crate::model::status::Object;
use crate::model::status::words::{self, WORDS, Words};
use crate::policy::{Policy, PolicySet, Settings, StatusPolicy, Target};

/// No profile matches its group.
fn policy(spec: &Value) -> Policy {
    let object = json!({"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": "p"}, "spec": spec});
    let policies = vec![StatusPolicy::from_value(&object, &[]).unwrap()];
    PolicySet::new(Settings::default(), policies).resolve(&Target::kind("example.test", "v1", "Widget", ""))
}

/// `Ready=True Synced=False/Paused`.
fn conditions(text: &str) -> Value {
    let condition = |word: &str| {
        let (name, rest) = word.split_once('=').unwrap();
        let (status, reason) = rest.split_once('/').unwrap_or((rest, ""));
        json!({"type": name, "status": status, "reason": reason})
    };
    json!({"conditions": text.split(' ').map(condition).collect::<Vec<_>>()})
}

fn with(mut status: Value, more: &Value) -> Value {
    json_patch::merge(&mut status, more);
    status
}

#[track_caller]
fn assert_reads(spec: &Value, cases: impl IntoIterator<Item = (Value, Health, &'static str)>) {
    for (status, health, place) in cases {
        let reading = read(&status, "Widget", &policy(spec));
        let found = reading.place.map(|place| place.to_string()).unwrap_or_default();
        assert_eq!((reading.health, found.trim_start_matches("status.")), (health, place), "{status}");
    }
}

#[test]
fn conditions_are_read_by_their_type_and_reason() {
    let cases = [
        ("Ready=True", Ready, "conditions[0]"),
        ("Ready=False", Working, "conditions[0]"),
        ("Ready=False/PullFailed", Failed, "conditions[0]"),
        ("Ready=Error", Failed, "conditions[0]"),
        ("NotReady=True", Failed, "conditions[0]"),
        ("NotReady=True/Creating", Working, "conditions[0]"),
        ("Valid=False", Failed, "conditions[0]"),
        ("Accepted=False/Pending", Working, "conditions[0]"),
        ("Ready=True Synced=False", Failed, "conditions[1]"),
        ("Ready=False Synced=False", Working, "conditions[0]"),
        ("Ready=True Failed=True", Failed, "conditions[1]"),
        ("Ready=True Synced=False/ReconcilePaused", Suspended, "conditions[1]"),
        ("Available=True Progressing=False/DeadlineExceeded", Failed, "conditions[1]"),
        ("Ready=True Active=False/NoErrors Degraded=False Progressing=True", Ready, "conditions[0]"),
        ("Error=True Ready=True Error=True Ready=True", Ready, "conditions[3]"),
        ("NotReady=True Warning=True Warning=True", Failed, "conditions[0]"),
        ("ACK.Terminal=True", Failed, "conditions[0]"),
        ("Available=True Healthy=Unknown", Working, "conditions[1]"),
        ("Accepted=True Provisioned=False/NotYet", Working, "conditions[1]"),
        ("Available=True Progressing=True/NewReplicaSetAvailable", Ready, "conditions[0]"),
        ("Wobbly=False", Unknown, ""),
    ];
    assert_reads(&json!({}), cases.map(|(text, health, place)| (conditions(text), health, place)));
}

#[test]
fn states_errors_and_parts_are_read_at_any_depth() {
    let ready = |more| with(conditions("Ready=True"), &more);
    let stamped =
        |status, stamp| json!({"conditions": [{"type": "Accepted", "status": status, "observedGeneration": stamp}]});
    assert_reads(
        &json!({}),
        [
            (json!({"phase": "Running"}), Ready, "phase"),
            (json!({"phase": "Pending"}), Working, "phase"),
            (json!({"state": "UPDATE_FAILED"}), Failed, "state"),
            (json!({"state": "Waiting for pods to be ready"}), Working, "state"),
            (json!({"state": "NotRequired"}), Unknown, "state"),
            (json!({"phase": "ScaledDown"}), Unknown, "phase"),
            (json!({"phase": "Stopped"}), Suspended, "phase"),
            (json!({"phase": "Wobbly", "db": {"state": "ready"}}), Unknown, "phase"),
            (json!({"phase": "Ready", "health": "red"}), Failed, "health"),
            (json!({"a": {"b": {"c": {"state": "Error"}}}}), Failed, "a.b.c.state"),
            (json!({"error": {"message": "no disk"}, "readyToUse": false}), Failed, "error"),
            (json!({"errorMessage": "", "errorCount": 3, "failureDomains": ["a"]}), Unknown, ""),
            (json!({"phase": "Succeeded", "steps": [{"phase": "Failed"}]}), Ready, "phase"),
            (json!({"phase": "Running", "history": [{"phase": "Failed"}]}), Ready, "phase"),
            (ready(json!({"lastError": "long ago"})), Ready, "conditions[0]"),
            (ready(json!({"members": [{"state": "Failed"}]})), Failed, "members[0].state"),
            (json!({"parents": [stamped("True", 2), stamped("False", 2)]}), Failed, "parents[1].conditions[0]"),
            (json!({"parents": [stamped("True", 2), stamped("False", 1)]}), Working, "parents[1].conditions[0]"),
            (
                with(conditions("ClusterReady=False/PodsNotReady"), &json!({"phase": "Running"})),
                Working,
                "conditions[0]",
            ),
            (json!({"phase": "PartiallyReady"}), Working, "phase"),
            (json!({"phase": "Ready", "error": "No error"}), Ready, "phase"),
            (Value::Null, Unknown, ""),
        ],
    );
    assert_eq!(read(&json!({"phase": "Running"}), "BackupJob", &policy(&json!({}))).health, Working);
}

#[test]
fn a_policy_corrects_the_reading() {
    let health = json!({
        "ignoreFields": ["status.probe"], "ignoreConditions": ["Synced"], "badWhenTrue": ["Drifted"],
        "badWhenFalse": ["Quorum"], "readyWhen": ["Failover"], "failedWhen": ["Quarantined"], "workingWhen": ["BackOff"],
    });
    assert_reads(
        &json!({"health": health}),
        [
            (json!({"phase": "Failover", "probe": {"result": "failed"}}), Ready, "phase"),
            (json!({"phase": "quarantined"}), Failed, "phase"),
            (conditions("Ready=True Synced=False"), Ready, "conditions[0]"),
            (conditions("Ready=True Drifted=True"), Failed, "conditions[1]"),
            (conditions("Ready=True Quorum=False"), Failed, "conditions[1]"),
            (conditions("Ready=False/BackOff"), Working, "conditions[0]"),
        ],
    );
    let only = json!({"health": {"fields": ["status.job.code"], "failedWhen": ["3"]}});
    assert_reads(&only, [(json!({"phase": "Ready", "job": {"code": 3}}), Failed, "job.code")]);
}

/// An object that kstatus passes.
struct Sample {
    project: String,
    verdict: String,
    object: Object<'static>,
}

/// How many of the Degraded, Healthy and Progressing samples are reported, each with its total.
fn reported<'a>(samples: &[Sample], vocabulary_for: impl Fn(&str) -> &'a Words) -> [(usize, usize); 3] {
    let policy = policy(&json!({}));
    let is_reported = |it: &&Sample| {
        let status = it.object.status().unwrap_or(&Value::Null);
        read_with(vocabulary_for(&it.project), status, &it.object.kind, &policy).health == Failed
            && crate::engine::waits::is_current(&it.object, status, &policy)
    };
    ["Degraded", "Healthy", "Progressing"].map(|verdict| {
        let all = samples.iter().filter(|it| it.verdict == verdict);
        (all.clone().filter(is_reported).count(), all.count())
    })
}

/// The vocabulary without each word that only `project` uses.
fn without(project: &str, users: &BTreeMap<String, BTreeSet<&str>>) -> Words {
    let mut lists: BTreeMap<String, Vec<String>> = serde_saphyr::from_str(words::SOURCE).unwrap();
    for list in lists.values_mut() {
        list.retain(|word| users.get(word).is_none_or(|users| *users != BTreeSet::from([project])));
    }
    serde_json::from_value(json!(lists)).unwrap()
}

/// CONTRIBUTING.md says how to get the corpus.
#[test]
fn most_degraded_objects_are_found_and_few_healthy_ones() {
    let Some(path) = std::env::var_os("STATUS_GUARD_HEALTH_CORPUS") else {
        return println!("skipped: STATUS_GUARD_HEALTH_CORPUS is not set");
    };
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let sample = |line: Value| {
        let object = Object::from_value(&line["object"]).unwrap();
        let project = object.group().rsplit('.').take(2).collect::<Vec<_>>().join(".");
        Sample { project, verdict: line["argo"].as_str().unwrap().to_owned(), object }
    };
    let samples: Vec<_> = lines.filter(|line| line["kstatus"] == "Current").map(sample).collect();

    let mut users: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Sample { project, object, .. } in &samples {
        for word in object.status_text().unwrap_or_default().split(['"', ' ']).flat_map(words::split) {
            users.entry(word).or_default().insert(project.as_str());
        }
    }
    let projects: BTreeSet<_> = samples.iter().map(|it| it.project.as_str()).collect();
    let reduced: BTreeMap<_, _> = projects.iter().map(|project| (*project, without(project, &users))).collect();

    let (whole, left_out) = (reported(&samples, |_| &WORDS), reported(&samples, |project| &reduced[project]));
    println!("{} projects. Degraded, Healthy, Progressing: {whole:?}; each left out: {left_out:?}", projects.len());
    for ([degraded, healthy, _], least, most) in [(whole, 850, 15), (left_out, 600, 30)] {
        assert!(degraded.0 * 1000 >= degraded.1 * least && healthy.0 * 1000 <= healthy.1 * most);
    }
}

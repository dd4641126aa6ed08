//! What `check` judges.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Output, healthy, legacy, policy, stale, to_json, widget};

#[test]
fn a_clean_object_exits_0() {
    let output = Folder::new().with("a.yaml", healthy("a")).run("check a.yaml");
    assert_eq!((output.code, output.stdout.as_str(), output.stderr.as_str()), (0, "0 findings in 1 object.\n", ""));
}

#[test]
fn a_finding_has_its_file_its_line_and_the_diff_of_its_repair() {
    let folder = Folder::new().with("a.yaml", format!("{}---\n{}", healthy("a"), legacy("b")));
    let output = folder.run("check a.yaml");
    assert_eq!(output.code, 1);
    assert!(output.stdout.starts_with("a.yaml:19: Repair legacy-status in Widget demo/b\n"), "{output:?}");
    assert!(output.stdout.contains("    -     status: Established\n    +     status: \"True\"\n"), "{output:?}");

    let patch = json!([{"op": "replace", "path": "/status/conditions/0/status", "value": "True"}]);
    assert_eq!(folder.run("check a.yaml -o json").json()["repairs"][0]["patch"], patch);
}

#[test]
fn an_unquoted_true_is_called_a_boolean() {
    let yaml = widget("a", "True", 2, 2);
    let folder = Folder::new().with("a.json", to_json(&yaml).to_string()).with("a.yaml", yaml);
    let expected = "8 An unquoted True in YAML is a boolean, to kubectl as well. Write status: \"True\".";
    assert_eq!(folder.run("check a.yaml -o json").findings(&["line", "message"]), [expected]);
    assert!(!folder.run("check a.json -o json").findings(&["message"])[0].contains("YAML"));
}

#[test]
fn every_container_gives_the_same_findings() {
    let objects = [healthy("a"), stale("b"), legacy("c")];
    let values = objects.each_ref().map(|yaml| to_json(yaml));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": values});
    for text in [
        objects.join("---\n"),
        values.each_ref().map(Value::to_string).join("\n"),
        format!("{list:#}"),
        serde_saphyr::to_string(&list).unwrap(),
        json!(values).to_string(),
    ] {
        let output = Output::of(&mut Folder::new().command("check - -o json"), &text);
        assert_eq!(
            output.findings(&["file", "name", "rule"]),
            ["<stdin> b stale-condition", "<stdin> c legacy-status"]
        );
    }
}

#[test]
fn old_makes_it_a_write() {
    let folder = Folder::new()
        .with("old.yaml", widget("a", "'True'", 1, 1).replace("generation: 2", "generation: 1, resourceVersion: '7'"))
        .with("stale.yaml", stale("a").replace("generation: 2", "generation: 2, resourceVersion: '9'"))
        .with("healthy.yaml", healthy("a"))
        .with("restamped.yaml", healthy("a").replace("10:00:00", "11:00:00"))
        .with("other.yaml", healthy("b"));
    let rules = |line: &str| folder.run(&format!("check -o json --old {line}")).findings(&["rule", "action"]);
    assert_eq!(rules("old.yaml stale.yaml"), ["stale-condition Deny"]);
    assert_eq!(rules("healthy.yaml restamped.yaml"), ["transition-time-churn Repair"]);
    assert!(rules("old.yaml healthy.yaml").is_empty(), "an edit between the snapshots is no fault");
    assert!(rules("stale.yaml stale.yaml").is_empty(), "the write did not bring the fault");
    folder.run("check --old old.yaml other.yaml").assert_error("other.yaml:1: Widget demo/b is not in old.yaml");
}

#[test]
fn a_review_is_judged_with_its_writer() {
    let review = |subresource: &str| {
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
            "subResource": subresource,
            "userInfo": {"username": "robot"},
            "options": {"fieldManager": "operator"},
            "oldObject": to_json(&widget("a", "'True'", 1, 1)),
            "object": to_json(&stale("a")),
        }})
    };
    let folder = Folder::new()
        .with("status.json", review("status").to_string())
        .with("spec.json", review("").to_string())
        .with("exempt.yaml", policy("exemptUsers: [robot]"));
    assert_eq!(folder.run("check status.json -o json").findings(&["rule", "writer"]), ["stale-condition operator"]);
    for (line, why) in [("spec.json", "status subresource"), ("status.json --policy exempt.yaml", "its user is exempt")]
    {
        let output = folder.run(&format!("check {line}"));
        assert!(output.code == 0 && output.stdout.contains(why), "{output:?}");
    }
}

#[test]
fn the_cases_of_the_core_have_the_same_findings_here() {
    let mut checked = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/core")).unwrap() {
        let path = entry.unwrap().path();
        let case: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let request = json!({"subResource": "status", "userInfo": {"username": case["user"]}, "oldObject": case["old"], "object": case["new"]});
        let mut folder =
            Folder::new().with("review", json!({"kind": "AdmissionReview", "request": request}).to_string());
        let mut line = "check review -o json".to_owned();
        for flag in ["policy", "crd"].into_iter().filter(|flag| !case[flag].is_null()) {
            folder = folder.with(flag, case[flag].to_string());
            line = format!("{line} --{flag} {flag}");
        }
        let found: std::collections::BTreeSet<_> = folder.run(&line).findings(&["rule"]).into_iter().collect();
        assert_eq!(found, serde_json::from_value(case["findings"].clone()).unwrap(), "{}", path.display());
        checked += 1;
    }
    assert!(checked > 30);
}

#[test]
fn strict_and_policies_change_the_action() {
    let unstamped = |generation| widget("a", "'True'", generation, 0);
    let folder = Folder::new()
        .with("old", unstamped(1))
        .with("new", unstamped(2))
        .with("p", policy("rules: {unconfirmed-condition: Repair}"));
    for (flags, action) in [("", "Warn"), (" --strict", "Deny"), (" --strict --policy p", "Repair")] {
        assert_eq!(folder.run(&format!("check --old old new -o json{flags}")).findings(&["action"]), [action]);
    }
}

/// Two transitions in one second, long ago.
fn old_review(resource_version: &str) -> Value {
    let mut failed = to_json(&widget("a", "'False'", 2, 2));
    failed["metadata"]["resourceVersion"] = resource_version.into();
    let mut stored = to_json(&healthy("a"));
    stored["metadata"]["resourceVersion"] = "1".into();
    json!({"kind": "AdmissionReview", "request": {"subResource": "status", "oldObject": stored, "object": failed}})
}

#[test]
fn a_review_is_judged_as_of_the_time_it_was_made() {
    let (mut recorded, mut captured) = (old_review("1"), old_review("1"));
    recorded["requestReceivedTimestamp"] = "2025-03-01T10:00:00.5Z".into();
    captured["request"]["object"]["metadata"]["managedFields"] = json!([{"time": "2025-03-01T10:00:00Z"}]);
    let rules = |review: &Value| Folder::new().with("r", review.to_string()).run("check r -o json").findings(&["rule"]);
    assert_eq!([&recorded, &captured, &old_review("1")].map(rules), [vec![], vec![], vec!["transition-time-stuck"]]);
}

#[test]
fn unjudged_writes_are_summed_up_in_one_line() {
    let output = Folder::new().with("r", format!("{}\n", old_review("0")).repeat(5)).run("check r");
    let lines: Vec<_> = output.stdout.lines().filter(|line| line.contains("unjudged")).collect();
    assert!(lines.len() == 1 && lines[0].contains("5 writes passed unjudged"), "{output:?}");
}

#[test]
fn a_runs_children_are_found_among_the_other_objects_in_any_order() {
    let object = |kind: &str, metadata: Value, status: Value| {
        json!({"apiVersion": "tekton.dev/v1", "kind": kind, "metadata": metadata, "status": status}).to_string()
    };
    let run = json!({
        "conditions": [{"type": "Succeeded", "status": "False", "reason": "CouldntGetTask"}],
        "completionTime": "2025-03-01T10:00:00Z",
        "childReferences": [{"apiVersion": "tekton.dev/v1", "kind": "TaskRun", "name": "task"}],
    });
    let task = |word| {
        let metadata = json!({"name": "task", "namespace": "ci", "ownerReferences": [{"uid": "1"}]});
        object("TaskRun", metadata, json!({"conditions": [{"type": "Succeeded", "status": word}]}))
    };
    let folder = Folder::new()
        .with("run", object("PipelineRun", json!({"name": "run", "namespace": "ci", "uid": "1"}), run))
        .with("running", task("Unknown"))
        .with("done", task("True"));
    for (files, count) in [("run running", 1), ("running run", 1), ("run done", 0), ("run", 0)] {
        assert_eq!(
            folder.run(&format!("check -o json {files}")).findings(&["rule"]),
            ["premature-completion"][..count],
            "{files}"
        );
    }
}

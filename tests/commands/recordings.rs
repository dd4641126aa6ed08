//! Replays what real operators wrote. `tests/recordings/README.md` says where each recording is from.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::Folder;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings");

/// Every finding in every recording, with how many writes have it. Each was checked against the operator's writes.
const EXPECTED: [(&str, usize); 10] = [
    // Its last state is `Valid=False`, with no Ready.
    ("contour: HTTPProxy hidden-failure Warn", 1),
    ("contour: HTTPProxy transition-time-churn Repair", 4),
    ("contour: HTTPRoute transition-time-churn Repair", 3),
    ("crossplane: CompositeResourceDefinition transition-time-churn Repair", 1),
    ("crossplane: Db transition-time-churn Repair", 5),
    // A condition's observedGeneration really falls from 2 to 1.
    ("kro: ResourceGraphDefinition generation-regressed Warn", 1),
    // Ready stays True over every edit, even the one that stops the cluster.
    ("kubeblocks: Cluster unconfirmed-condition Warn", 8),
    ("liqo: Configuration transition-time-churn Repair", 1),
    // The controller updates the condition, and then appends it as well.
    ("liqo: VirtualNode duplicate-condition Warn", 1),
    ("lws: LeaderWorkerSet transition-time-churn Repair", 1),
];

/// How many writes lost a race, or were the API server's first try on a stale copy.
const NEVER_STORED: [(&str, usize); 3] = [("cert-manager", 11), ("crossplane", 1), ("rabbitmq", 1)];

#[test]
fn real_operators_draw_only_the_findings_that_are_true() {
    let mut found = BTreeMap::new();
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "jsonl") {
        let (name, text) = (path.file_stem().unwrap().display(), fs::read_to_string(&path).unwrap());
        let output = Folder::new().with("reviews.jsonl", &text).run("check reviews.jsonl -o json");
        let never_stored = NEVER_STORED.iter().find(|it| it.0 == name.to_string()).map_or(0, |it| it.1);
        assert_eq!(output.json()["objects"], text.lines().count() - never_stored, "{name}: {}", output.stderr);
        for finding in output.findings(&["kind", "rule", "action"]) {
            *found.entry(format!("{name}: {finding}")).or_default() += 1;
        }
    }
    assert_eq!(found, EXPECTED.map(|(finding, count)| (finding.to_owned(), count)).into());
}

#[test]
fn a_first_try_on_a_stale_copy_is_not_judged_and_a_stored_write_is() {
    // Each status is its generation, that of Ready, and the word of Ready.
    let line = |user: &str, second: u8, version: u8, generation: u8, statuses: [(u8, u8, &str); 2]| {
        let [old, new] = statuses.map(|(observed, of_ready, word)| {
            let metadata = json!({"name": "a", "generation": generation, "resourceVersion": version.to_string()});
            let ready = json!({"type": "Ready", "status": word, "observedGeneration": of_ready});
            let status = json!({"observedGeneration": observed, "conditions": [ready]});
            json!({"apiVersion": "example.test/v1", "kind": "Widget", "metadata": metadata, "status": status})
        });
        let request = json!({"subResource": "status", "userInfo": {"username": user}, "oldObject": old, "object": new});
        let time = format!("2025-03-01T10:00:{second:02}Z");
        json!({"kind": "AdmissionReview", "request": request, "requestReceivedTimestamp": time}).to_string() + "\n"
    };
    let [first, half, bare, second] = [(1, 1, "True"), (1, 2, "True"), (2, 1, "True"), (2, 2, "True")];
    let (ahead, bump) = (line("a", 0, 1, 1, [first, second]), line("a", 0, 2, 2, [first, bare]));
    for (lines, rules) in [
        (vec![ahead.clone(), line("a", 0, 2, 2, [first, second])], &[][..]),
        (vec![bump.clone(), line("a", 0, 3, 2, [half, second])], &[]),
        // Too late for a retry, and from someone else.
        (vec![ahead.clone(), line("a", 1, 2, 2, [first, second])], &["generation-ahead"]),
        (vec![ahead, line("b", 0, 2, 2, [first, second])], &["generation-ahead"]),
        // It was stored, denied, stored and then written over, or stored with a repair.
        (vec![bump.clone(), line("a", 0, 3, 2, [bare, second])], &["stale-condition"]),
        (vec![bump.clone(), line("a", 0, 2, 2, [first, second])], &["stale-condition"]),
        (vec![bump, line("b", 0, 3, 2, [bare, second]), line("a", 0, 4, 2, [second, second])], &["stale-condition"]),
        (vec![line("a", 0, 2, 2, [first, (2, 2, "true")]), line("a", 0, 3, 2, [second, second])], &["legacy-status"]),
    ] {
        let output = Folder::new().with("in", lines.concat()).run("check in --strict -o json");
        assert_eq!(output.findings(&["rule"]), rules, "{lines:#?}");
    }
}

#[test]
fn a_write_that_was_stored_without_its_completion_time_is_judged() {
    let run = |kind: &str, version: u8, word: &str, completed: Option<&str>| {
        let owners = [json!({"uid": "PipelineRun"})];
        let metadata = json!({"name": "a", "namespace": "ci", "uid": kind, "resourceVersion": version.to_string(), "ownerReferences": owners});
        let mut status = json!({"conditions": [{"type": "Succeeded", "status": word, "reason": "Failed"}]});
        let children = [json!({"apiVersion": "tekton.dev/v1", "kind": "TaskRun", "name": "a"})];
        json_patch::merge(&mut status, &json!({"completionTime": completed, "childReferences": children}));
        json!({"apiVersion": "tekton.dev/v1", "kind": kind, "metadata": metadata, "status": status})
    };
    let time = "2025-03-01T10:00:00Z";
    let lines = [
        [run("TaskRun", 1, "Unknown", None), run("TaskRun", 1, "Unknown", None)],
        [run("PipelineRun", 2, "Unknown", None), run("PipelineRun", 2, "False", Some(time))],
        [run("PipelineRun", 3, "False", None), run("PipelineRun", 3, "False", None)],
    ]
    .map(|[old, new]| {
        let request = json!({"subResource": "status", "oldObject": old, "object": new});
        json!({"kind": "AdmissionReview", "request": request, "requestReceivedTimestamp": time}).to_string() + "\n"
    });
    let output = Folder::new().with("in", lines.concat()).run("check in -o json");
    assert_eq!(output.findings(&["rule", "action"]), ["premature-completion Repair"], "{output:?}");
}

#[test]
fn a_torn_line_is_named_and_every_other_is_judged() {
    let text = fs::read_to_string(format!("{FOLDER}/liqo.jsonl")).unwrap();
    // Without a line end, the tear takes the next review onto its line.
    for end in ["\n", ""] {
        let mut lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
        lines[2] = format!("{}{end}", &lines[2][..200]);
        let torn = lines.concat();
        let output = Folder::new().with("reviews.jsonl", &torn).run("check reviews.jsonl -o json");
        output.assert_error("reviews.jsonl:3: ");
        assert_eq!(output.json()["objects"], torn.lines().count() - 1);
        assert_eq!(output.json()["errors"].as_array().unwrap().len(), 1);
    }
}

#[test]
#[ignore = "needs STATUS_GUARD_RECORDINGS"]
fn whole_recordings_of_correct_controllers_have_no_leftover_dropped_condition_or_timestamp_churn() {
    let folder = std::env::var("STATUS_GUARD_RECORDINGS").expect("STATUS_GUARD_RECORDINGS is not set");
    for name in ["capi", "eventing", "serving", "tekton"] {
        let unpack = |suffix| {
            let xz = Command::new("xz").arg("-dc").arg(format!("{folder}/{name}.{suffix}.xz")).output().unwrap();
            assert!(xz.status.success(), "{xz:?}");
            String::from_utf8(xz.stdout).unwrap()
        };
        let files = Folder::new().with("reviews.jsonl", unpack("jsonl")).with("crds.json", unpack("crds.json"));
        let output = files.run("check reviews.jsonl --crd crds.json -o json");
        assert!(output.json()["objects"].as_u64() > Some(150), "{name}: {}", output.stderr);
        // Tekton really has these two faults.
        let is_known =
            |rule: &String| name == "tekton" && ["premature-completion", "transition-time-churn"].contains(&&**rule);
        assert!(output.findings(&["rule"]).iter().all(is_known), "{name}: {}", output.stdout);
    }
}

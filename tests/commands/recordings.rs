//! Replays what real operators wrote. `tests/recordings/README.md` says where each recording is from.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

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

#[test]
fn real_operators_draw_only_the_findings_that_are_true() {
    let mut found = BTreeMap::new();
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "jsonl") {
        let (name, text) = (path.file_stem().unwrap().display(), fs::read_to_string(&path).unwrap());
        let output = Folder::new().with("reviews.jsonl", &text).run("check reviews.jsonl -o json");
        assert_eq!(output.json()["objects"], text.lines().count(), "{name}: {}", output.stderr);
        for finding in output.findings(&["kind", "rule", "action"]) {
            *found.entry(format!("{name}: {finding}")).or_default() += 1;
        }
    }
    assert_eq!(found, EXPECTED.map(|(finding, count)| (finding.to_owned(), count)).into());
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

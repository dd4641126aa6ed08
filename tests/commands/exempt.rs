//! `exempt`, and what its policy beats.

use jiff::{SignedDuration, Timestamp};

use crate::support::{Folder, policy, to_json};

/// What version 0.1.0 printed for `exempt -n shop`.
const STORED: &str = r#"apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata:
  name: exempt-shop-5d1c0a
  labels: {status-guard.dev/exemption: "true"}
spec:
  match: {"namespaces":["shop"]}
  mode: Audit
  priority: 2147483647
  expiresAt: "2999-01-01T00:00:00Z"
"#;

#[test]
fn an_exemption_beats_a_narrower_policy_of_the_highest_priority_until_it_expires() {
    let printed = Folder::new().run("exempt -n shop --for 1h").stdout;
    let enforcing = policy("{match: {kinds: [Widget], namespaces: [shop, bank]}, mode: Enforce, priority: 2147483647}");
    for (exemption, namespace, mode) in [
        (printed.as_str(), "shop", "Audit"),
        (STORED, "shop", "Audit"),
        (STORED, "bank", "Enforce"),
        (&STORED.replace("2999", "2020"), "shop", "Enforce"),
    ] {
        let folder = Folder::new().with("in/exemption.yaml", exemption).with("in/enforcing.yaml", &enforcing);
        let output = folder.run(&format!("policy Widget.example.test -n {namespace} --policy in -o json"));
        assert_eq!(output.json()["fields"]["mode"]["value"], mode, "{namespace}: {exemption}");
    }
}

#[test]
fn a_duration_may_be_in_days() {
    for (length, hours) in [("1d", 24), ("1d12h", 36), ("2w", 336), ("48h", 48), ("1mo", 0), ("0d", 0)] {
        let start = Timestamp::now();
        let output = Folder::new().run(&format!("exempt --for {length}"));
        if hours == 0 {
            output.assert_error("expected a length with a unit");
            continue;
        }
        let end: Timestamp = to_json(&output.stdout)["spec"]["expiresAt"].as_str().unwrap().parse().unwrap();
        // The end is printed in whole seconds.
        let is_right = (start.as_second()..=Timestamp::now().as_second())
            .contains(&(end - SignedDuration::from_hours(hours)).as_second());
        assert!(is_right, "{length}: {output:?}");
    }
}

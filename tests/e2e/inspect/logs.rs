//! `check` on what kubectl and the API server really print.

use std::fs;

use serde_json::json;

use super::fixtures::{Objects, assert_error, columns, parsed, ready, watches};
use crate::support::{ControlPlane, Process, open_crd, run, status_guard, tool, until};

#[tokio::test]
async fn watch_events_and_audit_logs_are_judged_as_writes() {
    let folder = tempfile::tempdir().unwrap();
    let (policy, log) = (folder.path().join("policy.json"), folder.path().join("audit.log"));
    let rule = |level, plural: &str| json!({"level": level, "resources": [{"group": "example.test", "resources": [plural, format!("{plural}/status")]}]});
    let rules = [rule("RequestResponse", "widgets"), rule("Metadata", "gadgets")];
    fs::write(&policy, json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}).to_string()).unwrap();
    let flags = ["--audit-policy-file", policy.to_str().unwrap(), "--audit-log-path", log.to_str().unwrap()];
    let plane = ControlPlane::start_with(&flags).await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    let gadgets = Objects { api: plane.apply_crd(&open_crd("example.test", "Gadget")).await, kind: "Gadget" };
    let watchers = ["json", "yaml"].map(|format| {
        let mut kubectl = plane.aim(tool("kubectl"));
        kubectl.args(["get", "widgets", "--watch", "--output-watch-events", "-o", format]);
        Process::spawn(kubectl)
    });
    watches(&plane, 2, 0).await;
    for objects in [&widgets, &gadgets] {
        for generation in [1, 2] {
            objects.resize("a", generation).await;
            objects.write("a", "operator", ready("True", generation, Some(1))).await;
        }
        objects.api.delete("a", &kube::api::DeleteParams::default()).await.unwrap();
    }

    let check = async |text: &str| run(status_guard(&["check", "-", "-o", "json"]), text).await;
    for watcher in &watchers {
        until("kubectl has printed every event", async || watcher.stdout().contains("DELETED")).await;
        assert_eq!(columns(&parsed(&check(&watcher.stdout()).await)["findings"], &["rule"]), ["stale-condition"]);
    }
    let text = fs::read_to_string(log).unwrap();
    let audit = parsed(&check(&text).await);
    assert_eq!(columns(&audit["findings"], &["kind", "rule", "writer"]), ["Widget stale-condition operator"]);
    assert!(audit["skipped"][0]["message"].as_str().unwrap().contains("no objects for 4 writes"), "{audit}");
    let without_objects: Vec<_> = text.lines().filter(|line| line.contains("gadgets")).collect();
    assert_error(&check(&without_objects.join("\n")).await, "log them at RequestResponse");
}

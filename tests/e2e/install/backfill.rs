//! The chart's `backfill`, with two replicas and only the rights that the chart grants.

use serde_json::json;

use super::release::Release;
use crate::rules::writer::{Writer, plain};
use crate::support::{ControlPlane, open_crd, until};

#[tokio::test(flavor = "multi_thread")]
async fn idle_objects_are_repaired_once_when_a_policy_comes_to_enforce() {
    let plane = ControlPlane::start().await;
    let widgets = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let gadgets = plane.apply_crd(&open_crd("example.test", "Gadget")).await;
    let mut old = vec![Writer::create(&plane, &widgets, "no-status", &json!({"spec": {"old": true}})).await];
    let mut untouched = Vec::new();
    for (api, name, spec) in
        [(&widgets, "a", "old"), (&widgets, "b", "old"), (&widgets, "c", "new"), (&gadgets, "d", "old")]
    {
        let object = Writer::create(&plane, api, name, &json!({"spec": {spec: true}})).await;
        let version = object.merge(&json!({"conditions": [plain("Ready", "True")]})).await.version();
        if name < "c" { old.push(object) } else { untouched.push((object, version)) }
    }
    let release = Release::start(plane, json!({"mode": "Audit", "backfill": ["widgets.example.test"]})).await;
    let policy = json!({
        "apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": "old"},
        "spec": {"mode": "Enforce", "deprecation": {"when": "spec.old"}},
    });
    release.plane.apply(&policy.to_string()).await;

    for object in &old {
        until("the object is marked", async || object.get().await["status"].to_string().contains("DeprecatedModel"))
            .await;
    }
    for (object, version) in untouched {
        assert_eq!(object.get().await["metadata"]["resourceVersion"], version);
    }
    for (resource, answer) in [("widgets", "yes\n"), ("gadgets", "no\n")] {
        let account = format!("--as=system:serviceaccount:{}:status-guard", super::release::NAMESPACE);
        let may = release.plane.kubectl(&["auth", "can-i", "patch", resource, "--subresource=status", &account]).await;
        assert_eq!(may.stdout, answer);
    }
}

//! What the pods intercept, and how they agree on it.

use serde_json::json;

use super::release::{MUTATING, Release, VALIDATING};
use super::widgets::{WIDGETS, Widget};
use crate::support::{ControlPlane, open_crd, until};

const GADGETS: &str = "example.test/gadgets/status";

#[tokio::test(flavor = "multi_thread")]
async fn only_the_status_of_selected_custom_resources_is_intercepted() {
    let plane = ControlPlane::start().await;
    let mut no_subresource = open_crd("example.test", "Plain");
    no_subresource["spec"]["versions"][0]["subresources"] = json!({});
    let mut in_built_in_group = open_crd("networking.k8s.io", "Squatter");
    in_built_in_group["metadata"]["annotations"] = json!({"api-approved.kubernetes.io": "unapproved"});
    plane.apply(&in_built_in_group.to_string()).await;
    let left_out = [open_crd("example.test", "Gizmo"), open_crd("a.noisy.test", "Widget"), no_subresource];
    for crd in left_out.iter().chain([&open_crd("example.test", "Gadget")]) {
        plane.apply_crd(crd).await;
    }
    let widget = Widget::create(&plane).await;
    let exclude = json!({"groups": ["*.noisy.test"], "kinds": ["Gizmo.example.test"]});
    let release = Release::start(plane, json!({"exclude": exclude})).await;
    release.intercepts(&[GADGETS, WIDGETS]).await;
    widget.becomes_guarded(true).await;

    let reviews = release.metric("status_guard_reviews_total", &[]).await;
    let legacy = json!({"status": {"conditions": [{"type": "Ready", "status": "true"}]}}).to_string();
    let manifests = "{apiVersion: v1, kind: Pod, metadata: {name: one}, spec: {containers: [{name: a, image: a}]}}\n---\n\
        {apiVersion: example.test/v1, kind: Widget, metadata: {name: one, namespace: kube-system}}";
    release.plane.apply(manifests).await;
    for (object, namespace) in [("pod/one", "default"), ("widgets.example.test/one", "kube-system")] {
        let write =
            ["patch", object, "-n", namespace, "--subresource=status", "--type=merge", "-p", &legacy, "-o", "json"];
        assert_eq!(release.plane.kubectl(&write).await.json()["status"]["conditions"][0]["status"], "true");
    }
    assert_eq!(release.metric("status_guard_reviews_total", &[]).await, reviews);

    release.kubectl(&["delete", "crd", "gadgets.example.test"]).await.success();
    release.intercepts(&[WIDGETS]).await;
    release.pods[0].metric_reaches("status_guard_registered_resources", &[], 1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn wiped_and_widened_fields_are_restored() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let release = Release::start(plane, json!({"strict": true})).await;
    for configuration in [MUTATING, VALIDATING] {
        let before = release.get(configuration).await["webhooks"].take();
        let wipe = ["0/rules", "0/clientConfig/caBundle", "1/clientConfig/caBundle"]
            .map(|field| json!({"op": "remove", "path": format!("/webhooks/{field}")}));
        let pods =
            json!({"apiGroups": [""], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["pods/status"]});
        for harm in [json!(wipe), json!([{"op": "add", "path": "/webhooks/0/rules/-", "value": pods}])] {
            release.json_patch(configuration, harm).await;
            until("the entries are restored", async || release.get(configuration).await["webhooks"] == before).await;
        }
    }
    widget.becomes_guarded(true).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn replicas_with_different_flags_do_not_fight() {
    let plane = ControlPlane::start().await;
    plane.apply_crd(&open_crd("example.test", "Gadget")).await;
    plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let mut release = Release::start(plane, json!({"include": {"kinds": ["Widget"]}})).await;
    release.intercepts(&[WIDGETS]).await;
    let generation = async |release: &Release| release.get(MUTATING).await["metadata"]["generation"].as_u64().unwrap();
    let before = generation(&release).await;

    release.upgrade(json!({"include": {"kinds": ["Gadget"]}})).await;
    let new = release.spawn_pod().await;
    release.admit(new).await;
    release.intercepts(&[GADGETS]).await;

    // A kind comes and goes. By the time that every pod has seen both, the old ones have had their turn to object.
    let every_pod_sees = async |count| {
        for pod in &release.pods {
            pod.metric_reaches("status_guard_registered_resources", &[], count).await;
        }
    };
    release.plane.apply_crd(&open_crd("later.test", "Gadget")).await;
    every_pod_sees(2).await;
    release.kubectl(&["delete", "crd", "gadgets.later.test"]).await.success();
    every_pod_sees(1).await;
    assert_eq!(generation(&release).await, before + 4, "one write adds each Gadget, and one drops each old kind");

    // An upgrade may stall with only old pods, and the off switch must still work.
    release.pods.pop();
    release.kubectl(&["annotate", MUTATING, "status-guard.dev/paused=true"]).await.success();
    release.intercepts(&[]).await;
}

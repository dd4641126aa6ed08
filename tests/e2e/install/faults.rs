//! The guard keeps answering, says what is wrong in a line, and recovers by itself.

use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::json;

use super::continuity::DNS_NAME;
use super::release::Release;
use super::widgets::{WIDGETS, Widget};
use crate::support::https::Caller;
use crate::support::{ControlPlane, eventually, open_crd, until};

const FAILING: &str = "status_guard_task_failing";

async fn api_server_is_away(absence: Duration) {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let values = json!({"failurePolicy": "Fail", "certificates": {"selfManaged": {"leafLifetime": "15s"}}});
    let mut release = Release::start(plane, values).await;
    widget.becomes_guarded(true).await;
    let bundle = release.bundle().await;

    release.plane.stop_api_server();
    let stopped = Instant::now();
    for pod in &release.pods {
        pod.metric_reaches(FAILING, &[("task", "watch-crds")], 1).await;
        pod.logged("cannot reach the API server").await;
    }
    let review =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1"}}).to_string();
    loop {
        for pod in &release.pods {
            let caller = Caller::new(pod.address, DNS_NAME, bundle.as_bytes(), None);
            assert_eq!(caller.post("/mutate", review.as_bytes()).await.unwrap().status, 200);
            assert_eq!(pod.get("/readyz").await.0, 200);
        }
        if stopped.elapsed() >= absence {
            break;
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let logs = release.pods[0].logs();
    let lines: Vec<_> = logs.iter().filter(|line| line["task"] == "watch-crds").map(|line| &line["message"]).collect();
    assert!(lines.windows(2).all(|pair| pair[0] != pair[1]), "a problem is logged once, not at each retry: {lines:?}");

    release.plane.restart_api_server().await;
    let returned = Instant::now();
    assert!(widget.is_guarded().await.unwrap(), "the first write after the restart is judged");
    release.is_healthy().await;
    println!("away for {:?}; every task recovered {:?} after it was ready", returned - stopped, returned.elapsed());
    Widget::of(&release.plane, &open_crd("later.test", "Gadget")).await.becomes_guarded(true).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_api_server_restarts() {
    api_server_is_away(Duration::ZERO).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes over a minute"]
async fn slow_the_api_server_is_away_for_a_minute() {
    api_server_is_away(Duration::from_mins(1)).await;
}

/// A restarted API server has no history, so a watch from before the last change cannot be resumed.
#[tokio::test(flavor = "multi_thread")]
async fn changes_that_a_watch_missed_are_caught_up() {
    let plane = ControlPlane::start().await;
    plane.apply_crd(&open_crd("example.test", "Gadget")).await;
    let mut release = Release::start(plane, json!({"logLevel": "debug"})).await;
    release
        .plane
        .apply(
            "{apiVersion: status-guard.dev/v1alpha1, kind: StatusPolicy, metadata: {name: lax}, spec: {mode: Audit}}",
        )
        .await;
    for pod in &release.pods {
        pod.logged("the cluster's policies changed").await;
        pod.process.signal(Signal::STOP);
    }
    release.plane.restart_api_server().await;
    release.kubectl(&["delete", "crd/gadgets.example.test", "statuspolicy/lax"]).await.success();
    let widget = Widget::create(&release.plane).await;
    release.plane.restart_api_server().await;

    for pod in &release.pods {
        pod.process.signal(Signal::CONT);
    }
    release.logged("a watch expired").await;
    release.intercepts(&[WIDGETS]).await;
    widget.becomes_guarded(true).await;
    release.is_healthy().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_missing_right_is_named_and_its_return_is_enough() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let mut release = Release::install(plane, "helm", json!({"failurePolicy": "Fail"})).await;
    release.plane.apply("{apiVersion: status-guard.dev/v1alpha1, kind: StatusPolicy, metadata: {name: any}}").await;
    let mut saved = Vec::new();
    for role in ["clusterrole/status-guard", "role/status-guard"] {
        saved.push(release.get(role).await["rules"].take());
        release.json_patch(role, json!([{"op": "add", "path": "/rules", "value": []}])).await;
    }
    let pod = release.spawn_pod().await;
    let is_denied = async |verb: &str, resource: &str| {
        let phrase = format!("cannot {verb} resource \"{resource}\"");
        let names_it =
            |line: &serde_json::Value| line["message"].as_str().is_some_and(|message| message.contains(&phrase));
        until(&format!("the log says: {phrase}"), async || pod.logs().iter().any(names_it)).await;
    };
    for resource in ["statuspolicies", "secrets", "mutatingwebhookconfigurations"] {
        is_denied("list", resource).await;
    }
    assert_eq!(pod.get("/readyz").await.0, 503);

    // Reading comes back first, and writing last.
    let mut read_only = saved[0].clone();
    for rule in read_only.as_array_mut().unwrap() {
        rule["verbs"] = json!(["list", "watch"]);
    }
    release.json_patch("role/status-guard", json!([{"op": "add", "path": "/rules", "value": saved[1]}])).await;
    release.json_patch("clusterrole/status-guard", json!([{"op": "add", "path": "/rules", "value": read_only}])).await;
    for resource in ["mutatingwebhookconfigurations", "statuspolicies/status"] {
        is_denied("patch", resource).await;
    }
    eventually("only the certificate is awaited", async || match pod.get("/readyz").await {
        (503, awaited) if awaited == "waiting for a certificate that the API server trusts\n" => Ok(()),
        other => Err(other),
    })
    .await;
    assert!(!widget.is_guarded().await.unwrap());

    release.json_patch("clusterrole/status-guard", json!([{"op": "add", "path": "/rules", "value": saved[0]}])).await;
    release.admit(pod).await;
    widget.becomes_guarded(true).await;
    release.is_healthy().await;
}

//! Behaviour of the API server that the guard relies on.

use std::fs;

use serde_json::{Value, json};

use super::writer::{LATER, Method, Writer, condition, conditions_schema, keyed, plain};
use crate::support::{ControlPlane, Guard, crd_with_status, eventually, open_crd};

fn stamped(stamp: i64) -> Value {
    json!([condition("Ready", "True", &json!({"observedGeneration": stamp}))])
}

#[tokio::test]
async fn the_guard_believes_the_stored_object_and_records_findings_in_the_audit_log() {
    let folder = tempfile::tempdir().unwrap();
    let (policy, log) = (folder.path().join("policy.json"), folder.path().join("audit.log"));
    let rules = json!([{"level": "Metadata", "resources": [{"group": "example.test"}]}]);
    fs::write(&policy, json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}).to_string()).unwrap();
    let flags = [format!("--audit-policy-file={}", policy.display()), format!("--audit-log-path={}", log.display())];
    let plane = ControlPlane::start_with(&[&flags[0], &flags[1]]).await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let widget = Writer::edited(&plane, &api, "w", &json!({"observedGeneration": 1, "conditions": stamped(1)})).await;

    widget.with_options("&dryRun=All").merge(&json!({"observedGeneration": 2})).await.denied("stale-condition");
    assert_eq!(guard.metrics().await.sum("status_guard_findings_total", &[]), 0);

    let mut boastful = widget.get().await;
    boastful["metadata"]["generation"] = 9.into();
    boastful["status"] = json!({"observedGeneration": 9, "conditions": stamped(9)});
    assert_eq!(widget.send(Method::Put, &boastful).await.warned_rules(), ["generation-ahead"]);

    let annotations = eventually("the finding is in the audit log", async || {
        let text = fs::read_to_string(&log).unwrap();
        let line = text.lines().find(|line| line.contains("/generation-ahead")).ok_or("not yet")?;
        serde_json::from_str::<Value>(line).map(|mut event| event["annotations"].take()).map_err(|_| "half written")
    })
    .await;
    let annotation =
        |key: &str| annotations.as_object().unwrap().iter().find(|(name, _)| name.ends_with(key)).unwrap().1;
    assert_eq!(annotation("/mode"), "Enforce");
    assert!(annotation("/generation-ahead").as_str().unwrap().starts_with("Warn: status.observedGeneration is 9"));
}

#[tokio::test]
async fn a_writer_of_two_patches_is_never_denied_for_a_stale_watch_cache() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce", "--strict"]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({"spec": {"size": 1}})).await;
    for generation in 2..150 {
        widget.edit(&json!({"spec": {"size": generation}})).await;
        widget.send(Method::Merge, &json!({"status": {"conditions": stamped(generation)}})).await.landed();
        widget.send(Method::Merge, &json!({"status": {"observedGeneration": generation}})).await.landed();
    }
}

#[tokio::test]
async fn repairs_rescue_what_the_schema_would_refuse_and_spare_what_only_ratchets() {
    let plane = ControlPlane::start().await;
    let mut schema = conditions_schema(&json!({"type": "string"}));
    let api = plane.apply_crd(&crd_with_status("example.test", "Widget", &schema)).await;
    let widget = Writer::create(&plane, &api, "old", &json!({})).await;
    let ratcheted = json!([plain("Link", "true"), plain("a type too long by now", "True")]);
    widget.merge(&json!({"conditions": ratcheted})).await.landed();

    let entry = &mut schema["properties"]["conditions"]["items"];
    entry["required"] = json!(["type", "status", "lastTransitionTime"]);
    entry["properties"]["type"]["maxLength"] = 8.into();
    entry["properties"]["message"]["maxLength"] = 8.into();
    entry["properties"]["reason"]["pattern"] = "^[A-Za-z]+$".into();
    plane.apply_crd(&crd_with_status("example.test", "Widget", &schema)).await;
    let fresh = Writer::create(&plane, &api, "new", &json!({})).await;
    let failure =
        json!({"conditions": [{"type": "Ready", "status": false, "reason": "no route", "message": "ééééééééé"}]});
    let is_refused =
        async || fresh.with_options("&dryRun=All").merge(&json!({"conditions": ratcheted})).await.code == 422;
    crate::support::until("the new schema is in force", is_refused).await;
    assert_eq!(fresh.merge(&failure).await.code, 422);

    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let rescued = fresh.merge(&failure).await;
    let ready = &rescued.landed()["conditions"][0];
    assert_eq!([&ready["status"], &ready["reason"], &ready["message"]], ["False", "NoRoute", "ééééééé…"]);
    assert_eq!(widget.merge(&json!({"observedGeneration": 1})).await.landed()["conditions"], ratcheted);
}

#[tokio::test]
async fn a_second_applier_of_a_rewritten_word_gets_the_documented_conflict() {
    let plane = ControlPlane::start().await;
    let schema = keyed(conditions_schema(&json!({"type": "string"})));
    let api = plane.apply_crd(&crd_with_status("example.test", "Widget", &schema)).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({})).await;
    let status = json!({"conditions": [plain("Link", "true")]});

    let version = widget.write(Method::Apply, &status).await.version();
    assert_eq!(widget.write(Method::Apply, &status).await.version(), version);
    assert_eq!(widget.named("second").write(Method::Apply, &status).await.code, 409);
    widget.named("second").with_options("&force=true").write(Method::Apply, &status).await.landed();
}

#[tokio::test]
async fn a_review_past_two_megabytes_is_judged() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({"spec": {"blob": "x".repeat(1_400_000)}})).await;
    let version = widget.merge(&json!({"conditions": [plain("Ready", "True")]})).await.version();
    let restamped = json!({"conditions": [condition("Ready", "True", &json!({"lastTransitionTime": LATER}))]});
    assert_eq!(widget.merge(&restamped).await.version(), version);
}

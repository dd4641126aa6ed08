//! What each mode answers, counts and logs.

use serde_json::json;

use crate::reviews::{ask, is_denied, patched, ready, review, stale};
use crate::support::guard::Guard;
use crate::support::https::Caller;

#[tokio::test]
async fn enforce_denies_on_both_routes_and_repairs_on_one() {
    let guard = Guard::start(&["--mode", "enforce"]).await;
    let caller = Caller::of(&guard);
    for (route, kind) in [("/mutate?timeout=2s", "Widget"), ("/validate", "Gadget")] {
        let denial = ask(&caller, route, &stale(kind)).await;
        assert_eq!((&denial["allowed"], &denial["status"]["code"]), (&json!(false), &json!(422)));
        assert!(denial["status"]["message"].as_str().unwrap().starts_with("stale-condition: "), "{denial}");
    }
    let legacy = review("Widget", &ready(2, 2, "Established"));
    assert_eq!(patched(&legacy, &ask(&caller, "/mutate", &legacy).await)["status"], ready(2, 2, "True"));
    assert_eq!(ask(&caller, "/validate", &legacy).await.get("patch"), None);
}

#[tokio::test]
async fn audit_is_the_default_and_only_records() {
    let guard = Guard::start(&[]).await;
    let caller = Caller::of(&guard);
    for _ in 0..20 {
        let response = ask(&caller, "/mutate", &stale("Widget")).await;
        assert_eq!(response["allowed"], true);
        assert_eq!((response.get("warnings"), response.get("patch")), (None, None));
        assert!(response["auditAnnotations"]["stale-condition"].is_string(), "{response}");
    }

    let metrics = guard.metrics().await;
    let labels = [("rule", "stale-condition"), ("group", "example.test"), ("kind", "Widget")];
    assert_eq!(metrics.sum("status_guard_findings_total", &labels), 20);
    assert_eq!(metrics.sum("status_guard_reviews_total", &[]), 20);
    assert_eq!(metrics.sum("status_guard_review_duration_seconds_count", &[]), 20);
    assert_eq!(metrics.sum("status_guard_requests_total", &[("route", "mutate")]), 20);
    let lines = guard.logs().iter().filter(|line| line["rule"] == "stale-condition").count();
    assert!((1..20).contains(&lines), "repeats are not rate-limited: {lines} lines");
}

#[tokio::test]
async fn warn_tells_the_writer_and_dry_run_overrules_enforce() {
    let guard = Guard::start(&["--mode", "Warn"]).await;
    let response = ask(&Caller::of(&guard), "/mutate", &stale("Widget")).await;
    assert_eq!(response["allowed"], true);
    assert!(response["warnings"][0].as_str().unwrap().starts_with("stale-condition: "), "{response}");

    let guard = Guard::start(&["--mode", "enforce", "--dry-run"]).await;
    assert!(!is_denied(&Caller::of(&guard), &stale("Widget")).await);
}

#[tokio::test]
async fn a_crd_file_keeps_back_a_repair_that_its_schema_would_refuse() {
    let entry = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true,
        "properties": {"status": {"type": "string", "enum": ["Established"]}}});
    let status = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true,
        "properties": {"conditions": {"type": "array", "items": entry}}});
    let crd = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&crd, crate::support::objects::crd_with_status("example.test", "Widget", &status).to_string())
        .unwrap();
    let guard = Guard::start(&["--mode=enforce", "--crd", crd.path().to_str().unwrap()]).await;

    for (kind, stored_word) in [("Widget", "Established"), ("Gadget", "True")] {
        let mut write = review(kind, &ready(2, 2, "Established"));
        write["request"]["oldObject"]["status"] = ready(1, 1, "Established");
        let response = ask(&Caller::of(&guard), "/mutate", &write).await;
        assert_eq!(patched(&write, &response)["status"], ready(2, 2, stored_word));
    }
    guard.logged("assuming that a status can hold any repair").await;
}

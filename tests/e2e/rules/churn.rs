//! A write that says nothing new is not stored, and so wakes no one.

#[path = "../../../examples/restamping_controller/controller.rs"]
mod controller;

use std::collections::BTreeSet;
use std::sync::Arc;

use kube::api::{ApiResource, GroupVersionKind};
use serde_json::{Value, json};

use super::writer::{Method, Writer, condition, conditions_schema, keyed};
use crate::support::{ControlPlane, Guard, crd_with_status, open_crd, until};

const ROUNDS: usize = 4;

/// Each writer sets its own condition with a new time, and hands back the others' as it read them.
async fn restamp(writer: &Writer, method: Method, own_type: &str, round: usize) -> String {
    let own = condition(own_type, "True", &json!({"lastTransitionTime": format!("2025-03-01T10:{round:02}:00Z")}));
    let mut conditions = match (method, writer.get().await["status"]["conditions"].take()) {
        (Method::Put | Method::Merge, Value::Array(read)) => read,
        _ => Vec::new(),
    };
    conditions.retain(|other| other["type"] != own_type);
    conditions.push(own);
    let reply = writer.write(method, &json!({"conditions": conditions})).await;
    assert_eq!(reply.warnings, [""; 0]);
    reply.version()
}

/// How many writes are stored after those that create the conditions.
async fn stored_churn(object: &Writer, methods: &[Method]) -> usize {
    let mut versions = Vec::new();
    for round in 0..=ROUNDS {
        for (method, own_type) in methods.iter().zip(["Ready", "Synced"]) {
            versions.push(restamp(&object.named(own_type), *method, own_type, round).await);
        }
    }
    versions[methods.len() - 1..].iter().collect::<BTreeSet<_>>().len() - 1
}

#[tokio::test]
async fn churn_stores_nothing_whatever_the_method_the_writers_or_the_list_type() {
    use Method::{Apply, Merge, Put};
    let plane = ControlPlane::start().await;
    let schema = conditions_schema(&json!({"type": "string"}));
    let atomic = plane.apply_crd(&crd_with_status("example.test", "Atomic", &schema)).await;
    let keyed = plane.apply_crd(&crd_with_status("example.test", "Keyed", &keyed(schema))).await;
    let on_both: [&[Method]; 6] = [&[Put], &[Merge], &[Apply], &[Put, Put], &[Merge, Merge], &[Put, Merge]];
    // Two appliers cannot share an atomic list: each would replace all of it.
    let on_keyed: [&[Method]; 2] = [&[Apply, Apply], &[Apply, Merge]];
    let cases: Vec<_> =
        on_both.iter().flat_map(|it| [(&atomic, *it), (&keyed, *it)]).chain(on_keyed.map(|it| (&keyed, it))).collect();

    let mut guard = None;
    for is_guarded in [false, true] {
        if is_guarded {
            guard = Some(Guard::registered(&plane, &["--mode=enforce"]).await);
        }
        for (number, (api, methods)) in cases.iter().enumerate() {
            let object = Writer::create(&plane, api, &format!("{is_guarded}-{number}"), &json!({})).await;
            let expected = if is_guarded { 0 } else { ROUNDS * methods.len() };
            assert_eq!(stored_churn(&object, methods).await, expected, "{methods:?} on {}", api.resource_url());
        }
    }
    let saved = guard.unwrap().metrics().await.sum("status_guard_writes_saved_total", &[("mode", "Enforce")]);
    assert_eq!(saved, cases.iter().map(|(_, methods)| (ROUNDS * methods.len()) as u64).sum::<u64>());
}

#[tokio::test]
async fn a_resend_that_would_store_nothing_anyway_is_not_counted_as_saved() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({})).await;
    for round in [0, 1, 1, 1, 2, 2] {
        restamp(&widget, Method::Put, "Ready", round).await;
    }
    assert_eq!(guard.metrics().await.sum("status_guard_writes_saved_total", &[]), 2);
}

#[tokio::test]
async fn a_controller_that_wakes_itself_loops_without_the_guard_and_goes_quiet_with_it() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let start = async |name: &'static str| {
        let widget = Writer::create(&plane, &api, name, &json!({})).await;
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("example.test", "v1", "Widget"));
        let counts = Arc::new(controller::Counts::default());
        (widget, tokio::spawn(controller::run(api.clone(), resource, name, Arc::clone(&counts))), counts)
    };

    let (_, task, counts) = start("unguarded").await;
    until("the controller has looped", async || counts.get().0 >= 100).await;
    task.abort();
    let (reconciles, stored_writes) = counts.get();
    assert_eq!(stored_writes, reconciles);

    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let (widget, task, counts) = start("guarded").await;
    until("its first write has woken it once", async || counts.get().0 >= 2).await;
    assert_eq!(counts.get(), (2, 1));
    // Watch events arrive in order, so if each edit brings exactly one reconcile, nothing else was queued before it.
    for edits in 1..=5 {
        widget.edit(&json!({"spec": {"size": edits}})).await;
        until("the edit is reconciled", async || counts.get().0 >= 2 + edits).await;
        assert_eq!(counts.get(), (2 + edits, 1));
    }
    task.abort();
}

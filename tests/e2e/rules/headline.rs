//! Stale bumps and legacy words, in each mode.

use serde_json::{Value, json};

use super::writer::{LATER, Method, Writer, condition, conditions_schema, plain, policy_flag};
use crate::support::{ControlPlane, Guard, crd_with_status, open_crd};

fn ready_at(generation: i64, stamp: Option<i64>) -> Value {
    let ready = condition("Ready", "True", &json!({"observedGeneration": stamp}));
    json!({"observedGeneration": generation, "conditions": [ready]})
}

#[tokio::test]
async fn a_stale_bump_is_denied_and_the_corrected_write_lands() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({"spec": {"size": 1}})).await;
    let mut old_copy = widget.merge(&ready_at(1, Some(1))).await.body;
    widget.edit(&json!({"spec": {"size": 2}})).await;

    let patch = async |status: Value| {
        let patch = json!({"status": status}).to_string();
        plane.kubectl(&["patch", "widget", "w", "--subresource=status", "--type=merge", "-p", &patch]).await
    };
    // Dry runs first, since they do not use up the one denial.
    for method in [Method::Put, Method::Merge, Method::Apply] {
        let options = if method == Method::Apply { "&force=true&dryRun=All" } else { "&dryRun=All" };
        widget.with_options(options).write(method, &ready_at(2, Some(1))).await.denied("stale-condition");
    }
    let refusal = patch(ready_at(2, Some(1))).await;
    let advice = "denied the request: stale-condition: Ready describes generation 1, but status.observedGeneration is 2; \
                  reassess it and set its observedGeneration to 2, or set it to Unknown";
    assert!(refusal.failure().contains(advice), "{refusal:?}");
    assert_eq!(widget.get().await["status"], ready_at(1, Some(1)));

    old_copy["status"] = ready_at(2, Some(1));
    let conflict = widget.send(Method::Put, &old_copy).await;
    assert_eq!((conflict.code, conflict.warnings), (409, vec![]));

    let corrected = patch(ready_at(2, Some(2))).await;
    corrected.success();
    assert_eq!((corrected.stderr.as_str(), &widget.get().await["status"]), ("", &ready_at(2, Some(2))));
}

#[tokio::test]
async fn the_second_attempt_lands_with_ready_unknown_and_the_third_sets_it_again() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let guard = Guard::registered(&plane, &["--mode=enforce", "--report-interval=100ms"]).await;
    let widget = Writer::edited(&plane, &api, "w", &ready_at(1, Some(1))).await;
    widget.write(Method::Put, &ready_at(2, Some(1))).await.denied("stale-condition");
    let swept = widget.merge(&ready_at(2, Some(1))).await;
    assert_eq!(
        (&swept.landed()["conditions"][0]["status"], swept.warned_rules()),
        (&json!("Unknown"), vec!["stale-condition"])
    );
    assert_eq!(widget.merge(&ready_at(2, Some(1))).await.landed(), &ready_at(2, Some(1)));
    guard.metric_reaches("status_guard_denials_total", &[("rule", "stale-condition"), ("mode", "Enforce")], 1).await;
}

#[tokio::test]
async fn an_unstamped_bump_is_warned_of_denied_under_strict_and_swept_under_repair() {
    let plane = ControlPlane::start().await;
    let widgets = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let gadgets = plane.apply_crd(&open_crd("example.test", "Gadget")).await;
    let bump = json!({"observedGeneration": 2});

    let guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let warned = Writer::edited(&plane, &widgets, "warned", &ready_at(1, None)).await.merge(&bump).await;
    assert_eq!((warned.landed(), warned.warned_rules()), (&ready_at(2, None), vec!["unconfirmed-condition"]));
    guard.terminate().await.success();

    let sweep =
        policy_flag(&plane, &[json!({"match": {"kinds": ["Gadget"]}, "rules": {"unconfirmed-condition": "Repair"}})]);
    let _guard = Guard::registered(&plane, &["--mode=enforce", "--strict", &sweep]).await;
    let widget = Writer::edited(&plane, &widgets, "denied", &ready_at(1, None)).await;
    widget.merge(&bump).await.denied("unconfirmed-condition");
    // A fresh time shows that the controller looked. Pinning it must not make /validate deny the write.
    let looked = json!({"observedGeneration": 2, "conditions": [condition("Ready", "True", &json!({"lastTransitionTime": LATER}))]});
    assert_eq!(widget.merge(&looked).await.landed(), &ready_at(2, None));

    let gadget = Writer::edited(&plane, &gadgets, "swept", &ready_at(1, None)).await;
    let swept = gadget.merge(&bump).await;
    let ready = &swept.landed()["conditions"][0];
    assert_eq!((&ready["status"], &ready["reason"]), (&json!("Unknown"), &json!("NotReassessed")));
    plane.kubectl(&["wait", "gadget/swept", "--for=condition=Ready", "--timeout=0"]).await.failure();
    gadget.merge(&ready_at(2, None)).await.landed();
    plane.kubectl(&["wait", "gadget/swept", "--for=condition=Ready", "--timeout=0"]).await.success();
}

#[tokio::test]
async fn a_legacy_word_is_rewritten_only_where_someone_chose_that_and_the_crd_is_sure_to_take_it() {
    let plane = ControlPlane::start().await;
    let words = |words: &[&str]| conditions_schema(&json!({"type": "string", "enum": words}));
    let mut with_rule = conditions_schema(&json!({"type": "string", "maxLength": 20}));
    with_rule["properties"]["conditions"]["x-kubernetes-validations"] =
        json!([{"rule": "self.all(c, c.status != 'True')"}]);
    let mut cases = Vec::new();
    for (kind, schema, stored) in [
        ("Free", conditions_schema(&json!({"type": "string"})), "True"),
        ("Standard", words(&["True", "False", "Unknown"]), "True"),
        ("Own", words(&["None", "Established"]), "Established"),
        ("Ruled", with_rule, "Established"),
    ] {
        cases.push((plane.apply_crd(&crd_with_status("example.test", kind, &schema)).await, kind, stored));
    }
    let chosen = policy_flag(&plane, &[json!({"match": {"groups": ["example.test"]}, "mode": "Enforce"})]);
    let unchosen = plane.apply_crd(&open_crd("other.test", "Link")).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce", &chosen]).await;

    for method in [Method::Put, Method::Merge, Method::Apply] {
        let object = Writer::create(&plane, &unchosen, &format!("{method:?}").to_lowercase(), &json!({})).await;
        let status = json!({"conditions": [plain("Link", "Established"), plain("Peer", "Failed")]});
        let reply = object.write(method, &status).await;
        assert_eq!(reply.landed(), &status, "the controller reads its own words back");
        assert!(reply.warnings[0].contains("a policy that puts this kind in Enforce"), "{:?}", reply.warnings);
    }
    for (api, kind, stored) in cases {
        let object = Writer::create(&plane, &api, "link", &json!({})).await;
        let reply = object.merge(&json!({"conditions": [plain("Link", "Established")]})).await;
        assert_eq!(reply.landed(), &json!({"conditions": [plain("Link", stored)]}), "{kind}");
        assert_eq!(reply.warned_rules(), ["legacy-status"], "{kind}");
        assert_eq!(reply.warnings[0].contains("not repaired"), stored == "Established", "{:?}", reply.warnings);
    }
}

#[tokio::test]
async fn audit_is_the_default_and_only_counts_and_logs() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let guard = Guard::registered(&plane, &[]).await;
    let first = json!({"conditions": [plain("Ready", "True"), plain("Link", "True")]});
    let restamped = condition("Ready", "True", &json!({"lastTransitionTime": LATER}));

    for (rule, action, stored, written) in [
        ("stale-condition", "Deny", ready_at(1, Some(1)), ready_at(2, Some(1))),
        ("unconfirmed-condition", "Warn", ready_at(1, None), ready_at(2, None)),
        ("legacy-status", "Repair", first.clone(), json!({"conditions": [plain("Link", "Established")]})),
        ("transition-time-churn", "Repair", first.clone(), json!({"conditions": [restamped, plain("Link", "True")]})),
        (
            "condition-order-churn",
            "Repair",
            first,
            json!({"conditions": [plain("Link", "True"), plain("Ready", "True")]}),
        ),
    ] {
        let reply = Writer::edited(&plane, &api, rule, &stored).await.merge(&written).await;
        assert_eq!((reply.landed(), &reply.warnings), (&written, &vec![]), "{rule}");

        let labels =
            [("rule", rule), ("action", action), ("mode", "Audit"), ("group", "example.test"), ("kind", "Widget")];
        assert_eq!(guard.metrics().await.sum("status_guard_findings_total", &labels), 1, "{rule}");
        let line = guard.logged(rule).await;
        assert_eq!(
            [&line["rule"], &line["name"], &line["action"], &line["writer"]],
            [rule, rule, action, "controller"]
        );
    }
    let metrics = guard.metrics().await;
    assert_eq!(metrics.sum("status_guard_findings_total", &[]), 5);
    assert_eq!(metrics.sum("status_guard_writes_saved_total", &[("mode", "Audit")]), 2);
    assert_eq!(metrics.sum("status_guard_reviews_total", &[("route", "mutate"), ("result", "allowed")]), 10);
}

#[tokio::test]
async fn warn_mode_tells_the_writer_and_changes_nothing() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let _guard = Guard::registered(&plane, &["--mode=warn"]).await;
    let mut written = ready_at(2, Some(1));
    written["conditions"][0]["lastTransitionTime"] = LATER.into();
    let reply = Writer::edited(&plane, &api, "w", &ready_at(1, Some(1))).await.merge(&written).await;
    assert_eq!((reply.landed(), reply.warned_rules()), (&written, vec!["stale-condition", "transition-time-churn"]));
}

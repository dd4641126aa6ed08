//! What `docs/operations.md` has an object's owner and an administrator do.

use serde_json::{Value, json};

use super::node::{entries, text};
use super::release::Release;
use super::widgets::Widget;
use crate::support::{ControlPlane, eventually, open_crd, until};

fn status(generation: i64, word: &str, time: &str) -> Value {
    let ready = json!({"type": "Ready", "status": word, "observedGeneration": 1, "lastTransitionTime": time});
    json!({"observedGeneration": generation, "conditions": [ready]})
}

const EARLY: &str = "2024-01-01T00:00:00Z";

/// A widget that is ready for generation 1, and has been edited since.
async fn edited(release: &Release, widget: &Widget, name: &str) -> Widget {
    let widget = widget.sibling(name).await;
    widget.write(status(1, "True", EARLY)).await.unwrap();
    release.plane.kubectl(&["patch", "widget", name, "--type=merge", "-p", r#"{"spec":{"size":2}}"#]).await.success();
    widget
}

async fn is_denied(widget: &Widget) -> bool {
    let denial = |error: kube::Error| assert!(error.to_string().contains("stale-condition: "), "{error}");
    widget.try_out(status(2, "True", EARLY)).await.map_err(denial).is_err()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_owner_learns_of_a_denial_and_an_administrator_exempts_the_object_for_a_while() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let release = Release::start(plane, json!({"policies": {"firm": {"rules": {"stale-condition": "Deny"}}}})).await;
    let plane = &release.plane;
    widget.becomes_guarded(true).await;
    let (cart, other) = (edited(&release, &widget, "cart").await, edited(&release, &widget, "other").await);
    for _ in 0..5 {
        cart.write(status(2, "True", EARLY)).await.unwrap_err();
    }

    plane.kubectl(&["create", "role", "owner", "--verb=get,list", "--resource=widgets,events"]).await.success();
    plane.kubectl(&["create", "rolebinding", "owner", "--role=owner", "--user=owner"]).await.success();
    let described = eventually("the owner sees the denial", async || {
        let output = plane.kubectl(&["describe", "widget", "cart", "--as=owner"]).await;
        if output.stdout.contains("StatusWriteDenied") { Ok(output.stdout) } else { Err(output) }
    })
    .await;
    assert!(described.contains("stale-condition: Ready describes generation 1"), "{described}");
    let audit = plane.status_guard(&["audit", "widget/cart"]).await;
    assert!(audit.stdout.contains("status-guard denied") && !audit.stdout.contains("running"), "{audit:?}");

    // The Event holds the command.
    let command = described.split_once("with: status-guard ").unwrap().1.split_once(" --for 2h | kubectl apply -f -");
    let exempt = async |length| {
        let arguments: Vec<_> = command.unwrap().0.split(' ').chain(["--for", length]).collect();
        let policy = plane.status_guard(&arguments).await;
        plane.kubectl_with_input(&["apply", "-f", "-"], policy.success()).await.success();
    };
    exempt("2h").await;
    until("the exemption holds", async || !is_denied(&cart).await).await;
    assert!(is_denied(&other).await);
    let explained = plane.status_guard(&["policy", "widget/cart", "-o", "json"]).await.json();
    assert_eq!(explained["fields"]["mode"]["value"], "Audit");
    assert!(text(&explained["fields"]["mode"]["source"]).starts_with("policy exempt-widget-default-cart-"));

    exempt("3s").await;
    until("the exemption has ended", async || is_denied(&cart).await).await;
    let expired = "--for=jsonpath={.status.conditions[0].reason}=Expired";
    release.kubectl(&["wait", "statuspolicies", "-l", "status-guard.dev/exemption", expired]).await.success();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_exemption_beats_a_narrower_policy_and_may_name_a_writer() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let scope = json!({"groups": ["example.test"], "kinds": ["Widget"], "namespaces": ["default"], "names": ["cart"]});
    let release = Release::start(plane, json!({"policies": {"narrow": {"match": scope, "mode": "Enforce"}}})).await;
    widget.becomes_guarded(true).await;
    let cart = edited(&release, &widget, "cart").await;
    for scope in [["-n", "default"], ["--writer", "admin"], ["--writer", "widget-operator"]] {
        until("no exemption is left", async || is_denied(&cart).await).await;
        let policy = release.plane.status_guard(&[&["exempt", "--for=1h"], &scope[..]].concat()).await;
        release.plane.apply(policy.success()).await;
        until("the exemption holds", async || !is_denied(&cart).await).await;
        release.kubectl(&["delete", "statuspolicies", "-l", "status-guard.dev/exemption"]).await.success();
    }
    let misspelt = release.plane.status_guard(&["exempt", "widget/crat", "--for=1h"]).await;
    assert!(misspelt.failure().contains("there is no Widget crat") && misspelt.stdout.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn events_tell_of_sweeps_and_rewritten_words_and_not_of_churn_or_audit() {
    let plane = ControlPlane::start().await;
    let (widget, gadget) =
        (Widget::create(&plane).await, Widget::of(&plane, &open_crd("example.test", "Gadget")).await);
    let audited = json!({"gadgets": {"match": {"kinds": ["Gadget"]}, "mode": "Audit"}});
    let mut release = Release::start(plane, json!({"policies": audited})).await;
    widget.becomes_guarded(true).await;
    // Two replicas would each have an Event of their own.
    release.pods.truncate(1);
    release.route().await;
    widget.becomes_guarded(true).await;

    assert!(!gadget.is_guarded().await.unwrap());
    let noisy = widget.sibling("noisy").await;
    for time in [EARLY, "2024-01-02T00:00:00Z"] {
        noisy.write(status(1, "True", time)).await.unwrap();
    }
    let mut with_news = status(2, "True", EARLY);
    with_news["image"] = "new".into();
    edited(&release, &widget, "swept").await.write(with_news).await.unwrap();
    let worded = widget.sibling("worded").await;
    for _ in 0..3 {
        assert!(worded.is_guarded().await.unwrap());
    }
    eventually("the Events are in", async || {
        let events = release
            .plane
            .kubectl(&["get", "events", "--field-selector=involvedObject.apiVersion=example.test/v1", "-o=json"])
            .await
            .json();
        let brief =
            |it: &Value| format!("{} {} {}", text(&it["involvedObject"]["name"]), text(&it["reason"]), it["count"]);
        let is_setup = |it: &&Value| it["involvedObject"]["kind"] == "Widget" && it["involvedObject"]["name"] == "one";
        let found: Vec<_> = entries(&events["items"]).filter(|it| !is_setup(it)).map(brief).collect();
        if found == ["swept ConditionSetToUnknown 1", "worded ConditionRewritten 3"] { Ok(()) } else { Err(found) }
    })
    .await;
}

//! The API server calls `/validate` only where someone chose a denial, and `/mutate` again after a later webhook.

use serde_json::{Value, json};

use super::release::{Release, VALIDATING};
use super::widgets::Widget;
use crate::support::{ControlPlane, Guard, open_crd, until};

fn status(generation: i64, stamp: i64) -> Value {
    json!({"observedGeneration": generation, "conditions": [{"type": "Ready", "status": "True", "observedGeneration": stamp}]})
}

/// The calls of `/mutate` and `/validate` that one write makes.
async fn calls_of(guards: &[Guard], widget: &Widget, status: Value) -> [u64; 2] {
    let total = async || {
        let mut total = [0, 0];
        for guard in guards {
            let [mutate, validate] = guard.calls().await;
            total = [total[0] + mutate, total[1] + validate];
        }
        total
    };
    let before = total().await;
    widget.try_out(status).await.unwrap();
    let after = total().await;
    [after[0] - before[0], after[1] - before[1]]
}

async fn calls_become(guards: &[Guard], widget: &Widget, status: Value, expected: [u64; 2]) {
    let what = format!("{status} makes the calls {expected:?}");
    until(&what, async || calls_of(guards, widget, status.clone()).await == expected).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_register_a_write_makes_one_call_unless_denials_are_chosen() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    for (flags, validations) in [
        (&["--mode=audit", "--strict"][..], 0),
        (&["--mode=warn"], 0),
        (&["--mode=enforce"], 0),
        (&["--mode=enforce", "--strict"], 1),
    ] {
        let guards = [Guard::registered(&plane, flags).await];
        calls_become(&guards, &widget, status(0, -1), [1, validations]).await;
        assert_eq!(calls_of(&guards, &widget, status(1, 1)).await, [1, validations], "{flags:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn with_the_chart_the_second_call_follows_the_policies() {
    let plane = ControlPlane::start().await;
    let (widget, gadget) =
        (Widget::create(&plane).await, Widget::of(&plane, &open_crd("example.test", "Gadget")).await);
    // The probe's calls would be counted too.
    let values = json!({"mode": "Audit", "failurePolicy": "Fail", "probeInterval": "1h"});
    let release = Release::start(plane, values).await;
    let (pods, behind) = (&release.pods, status(0, -1));
    calls_become(pods, &widget, behind.clone(), [1, 0]).await;
    assert!(release.get(VALIDATING).await["webhooks"][0]["rules"][0].is_null());

    let policy = |kind: &str, rules: Value| {
        let spec = json!({"match": {"kinds": [kind]}, "mode": "Enforce", "rules": rules});
        json!({"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": kind.to_lowercase()}, "spec": spec})
    };
    release.plane.apply(&policy("Widget", json!({})).to_string()).await;
    release.plane.apply(&policy("Gadget", json!({"duplicate-condition": "Deny"})).to_string()).await;
    calls_become(pods, &gadget, status(1, 1), [1, 1]).await;
    assert_eq!(calls_of(pods, &widget, behind).await, [1, 0]);
}

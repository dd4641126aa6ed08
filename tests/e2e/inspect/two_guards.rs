//! The commands in a cluster with two releases of the chart.

use serde_json::json;

use super::fixtures::{Objects, assert_error, columns, command, condition, install_policy_crd, ready, render};
use crate::support::ControlPlane;

#[tokio::test]
async fn a_command_judges_by_one_guard_and_asks_which() {
    let plane = ControlPlane::start().await;
    install_policy_crd(&plane).await;
    plane.apply_crd(&serde_saphyr::from_str(&render(&["reports-crd"], "crds.enabled=true").await).unwrap()).await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    let conditions = [condition("Ready", "True", Some(2)), condition("Synced", "True", Some(1))];
    widgets.create("lagging", json!({"observedGeneration": 2, "conditions": conditions})).await;
    widgets.create("stale", ready("True", 2, Some(1))).await;
    let lenient =
        "fullnameOverride=lenient,policies.own.match.kinds={Widget},policies.own.rules.stale-condition=Ignore";
    for values in [lenient, "fullnameOverride=strict,strict=true"] {
        plane.apply(&render(&["webhooks", "policies"], values).await).await;
    }

    for line in ["audit", "report", "suggest", "widen widgets", "policy widgets"] {
        assert_error(&command(&plane, line).await, "choose one with --configuration: lenient, strict");
        assert_error(&command(&plane, &format!("{line} --configuration=other")).await, "called other");
    }
    for (guard, expected) in [
        ("lenient", &["lagging lagging-condition Warn"][..]),
        ("strict", &["lagging lagging-condition Deny", "stale stale-condition Deny"]),
    ] {
        let audit = command(&plane, &format!("audit -o json --fail-on=never --configuration={guard}")).await.json();
        assert_eq!(columns(&audit["findings"], &["name", "rule", "action"]), expected);
    }
    // An exemption holds for every guard.
    command(&plane, "exempt widget/stale --for=1h").await.success();
}

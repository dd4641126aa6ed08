//! A mutating webhook that runs after the guard. A second guard plays that part.

use serde_json::{Value, json};

use super::writer::{LATER, Writer, condition, plain, policy_flag};
use crate::support::{ControlPlane, Guard, open_crd};

#[tokio::test]
async fn a_second_call_does_not_take_a_pinned_time_for_a_condition_that_was_only_resent() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let guard = Guard::registered(&plane, &["--mode=enforce", "--strict"]).await;
    // Configurations run in the order of their names. This one only adds a Deprecated condition.
    let marks = json!({"deprecation": {"when": "metadata.name"}, "rules": {"unconfirmed-condition": "Ignore"}});
    let later = ["--mode=enforce", "--configuration=z", &policy_flag(&plane, &[marks])];
    let _later = Guard::registered(&plane, &later).await;

    let status = |generation, ready: Value| json!({"observedGeneration": generation, "conditions": [ready]});
    for (name, annotations) in [("bare", Value::Null), ("annotated", json!({"note": "kept"}))] {
        let widget = Writer::edited(&plane, &api, name, &status(1, plain("Ready", "True"))).await;
        widget.edit(&json!({"metadata": {"annotations": annotations}})).await;
        widget.merge(&status(2, plain("Ready", "True"))).await.denied("unconfirmed-condition");

        let before = guard.calls().await[0];
        let reply = widget.merge(&status(2, condition("Ready", "True", &json!({"lastTransitionTime": LATER})))).await;
        assert_eq!(reply.landed()["conditions"][0], plain("Ready", "True"));
        assert_eq!((guard.calls().await[0] - before, &reply.body["metadata"]["annotations"]), (2, &annotations));
    }
}

//! What `audit KIND/NAME` says about waiting is what the real kubectl and Helm do.

use std::fs;

use serde_json::{Value, json};

use super::fixtures::{Objects, command, condition, parsed, ready};
use crate::support::{ControlPlane, eventually, run, tool};

fn statuses() -> Vec<Value> {
    let with = |conditions: &[Value]| json!({"observedGeneration": 2, "conditions": conditions});
    let ready_and = |other| with(&[condition("Ready", "True", None), condition(other, "True", None)]);
    vec![
        ready("True", 2, Some(2)),
        ready("False", 2, Some(2)),
        ready("True", 1, None),
        ready("True", 1, Some(2)),
        ready("True", 2, Some(1)),
        ready("True", 2, Some(0)),
        ready("True", (), None),
        ready("True", "1", None),
        ready("True", 7, None),
        ready("true", 2, None),
        ready("Error", 2, None),
        ready(true, 2, None),
        ready_and("Reconciling"),
        ready_and("Stalled"),
        with(&[condition("Available", "False", None)]),
        with(&[condition("Ready", "False", None), condition("Ready", "True", None)]),
        json!({"phase": "New"}),
    ]
}

#[tokio::test]
async fn kubectl_and_helm_conclude_what_audit_says() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    let mut predictions = Vec::new();
    for (index, status) in statuses().into_iter().enumerate() {
        let name = format!("w{index}");
        widgets.create(&name, status.clone()).await;
        let waits = parsed(&command(&plane, &format!("audit widget/{name} -o json")).await)["waits"][0].take();

        // With no time to wait, kubectl looks once.
        let wanted = format!("--for=condition={}", waits["condition"].as_str().unwrap());
        let kubectl = plane.kubectl(&["wait", "widget", &name, &wanted, "--timeout=0"]).await;
        assert_eq!(kubectl.succeeded(), waits["kubectl"]["result"] == "passes", "{status}: {waits} {kubectl:?}");
        predictions.push((name, waits["kstatus"]["result"].as_str().unwrap().to_owned()));
    }

    // Helm adopts the objects as they are, and on giving up names each that is not ready, with kstatus's word.
    let chart = plane.folder().join("chart");
    fs::create_dir_all(chart.join("templates")).unwrap();
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: widgets, version: 1.0.0}").unwrap();
    for (name, _) in &predictions {
        let widget = json!({"apiVersion": "example.test/v1", "kind": "Widget", "metadata": {"name": name}});
        fs::write(chart.join(format!("templates/{name}.yaml")), widget.to_string()).unwrap();
    }
    predictions.retain(|(_, result)| result != "Current");
    predictions.sort();
    // On a busy machine, Helm's time may be up before it has seen every object.
    eventually("Helm agrees", async || {
        let mut helm = plane.aim(tool("helm"));
        helm.args(["upgrade", "--install", "widgets", "--take-ownership", "--wait", "--timeout=4s"]).arg(&chart);
        let output = run(helm, "").await;
        let unready = output.failure().split("Widget/default/").filter_map(|text| {
            let (name, rest) = text.split_once(" not ready. status: ")?;
            Some((name.to_owned(), rest.split(',').next()?.to_owned()))
        });
        let mut unready: Vec<_> = unready.collect();
        unready.sort();
        if unready == predictions { Ok(()) } else { Err((predictions.clone(), output)) }
    })
    .await;
}

#[tokio::test]
async fn kubectl_gives_up_at_once_only_where_audit_says_that_it_fails() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    widgets.create("w", json!({})).await;
    let is_ready = condition("Ready", "True", None);
    for (status, expected) in [
        (json!({}), "waits"),
        (json!({"conditions": []}), "waits"),
        (json!({"conditions": null}), "fails"),
        (json!({"conditions": {}}), "fails"),
        (json!({"conditions": [null, is_ready]}), "fails"),
        (json!({"conditions": [is_ready, null]}), "passes"),
    ] {
        // A merge patch cannot store a null.
        let patch = json!([{"op": "add", "path": "/status", "value": status}]).to_string();
        plane.kubectl(&["patch", "widget", "w", "--subresource=status", "--type=json", "-p", &patch]).await.success();
        assert_eq!(widgets.status("w").await, status);
        let kubectl = plane.kubectl(&["wait", "widget", "w", "--for=condition=Ready", "--timeout=0"]).await;
        let seen = match (kubectl.succeeded(), kubectl.stderr.contains("condition not met")) {
            (true, _) => "passes",
            (false, true) => "waits",
            (false, false) => "fails",
        };
        let said = parsed(&command(&plane, "audit widget/w -o json").await)["waits"][0]["kubectl"]["result"].take();
        assert_eq!((seen, said.as_str().unwrap()), (expected, expected), "{status}: {kubectl:?}");
    }
}

//! An old and a new model coexist, the old one is deprecated, and its objects drain.

use kube::api::{DynamicObject, PostParams};
use serde_json::{Value, json};

use super::writer::{Method, Writer, plain, policy_flag};
use crate::support::{ControlPlane, Guard, open_crd, until};

#[tokio::test]
async fn old_objects_are_marked_and_drain_while_new_ones_are_stopped() {
    let plane = ControlPlane::start().await;
    let api = plane.apply_crd(&open_crd("eventing.example.test", "Channel")).await;
    let policy =
        policy_flag(&plane, &[json!({"deprecation": {"when": "spec.provisioner", "message": "Use InMemoryChannel."}})]);
    let _guard = Guard::registered(&plane, &["--mode=enforce", "--strict", &policy]).await;
    let ready = json!({"conditions": [plain("Ready", "True")]});

    let new = Writer::create(&plane, &api, "new", &json!({"spec": {"size": 1}})).await;
    assert_eq!(new.merge(&ready).await.landed(), &ready);
    let mut old = Vec::new();
    for (name, method) in [("put", Method::Put), ("merge", Method::Merge), ("apply", Method::Apply)] {
        let channel = Writer::create(&plane, &api, name, &json!({"spec": {"provisioner": "memory"}})).await;
        let first = channel.write(method, &ready).await;
        let mark = &first.landed()["conditions"][1];
        assert_eq!([&mark["type"], &mark["status"], &mark["message"]], ["Deprecated", "True", "Use InMemoryChannel."]);
        assert_eq!(channel.write(method, &ready).await.version(), first.version(), "{method:?}");
        old.push(channel);
    }
    plane.kubectl(&["wait", "channel/put", "--for=condition=Ready", "--timeout=0"]).await.success();

    plane.apply(include_str!("../../../examples/block-old-model.yaml")).await;
    let another: DynamicObject = serde_json::from_value(json!({
        "apiVersion": "eventing.example.test/v1", "kind": "Channel",
        "metadata": {"name": "another"}, "spec": {"provisioner": "memory"},
    }))
    .unwrap();
    until("new objects of the old model are refused", async || {
        let created = api.create(&PostParams { dry_run: true, ..PostParams::default() }, &another).await;
        created.is_err_and(|error| error.to_string().contains("spec.provisioner is deprecated"))
    })
    .await;
    let relapse = ["patch", "channel", "new", "--type=merge", "-p", r#"{"spec":{"provisioner":"memory"}}"#];
    plane.kubectl(&relapse).await.failure();
    Writer::create(&plane, &api, "newer", &json!({"spec": {"size": 1}})).await;
    Writer::create(&plane, &api, "without-spec", &json!({})).await;
    old[0].edit(&json!({"spec": {"size": 2}})).await;

    let who_is_left = async || {
        let audit = plane.status_guard(&["audit", "channels", &policy, "-o=json"]).await;
        let findings = serde_json::from_str::<Value>(&audit.stdout).unwrap()["findings"].take();
        let left = findings
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"].as_str().unwrap().contains("deprecated"));
        (audit.code, left.count())
    };
    assert_eq!(who_is_left().await, (Some(1), 3));

    old[0].edit(&json!({"spec": {"provisioner": null}})).await;
    assert_eq!(old[0].merge(&json!({"size": 2})).await.landed()["conditions"], ready["conditions"]);
    old[1].delete().await;
    old[2].delete().await;
    assert_eq!(who_is_left().await, (Some(0), 0));
}

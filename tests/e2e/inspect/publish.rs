//! A policy and `widen` by hand, for a kind that has only `status.phase`, with the real kubectl and Helm 4.

use std::fs;

use serde_json::json;

use super::fixtures::{GROUP, Objects, columns, command, install_policy_crd, parsed};
use crate::support::{ControlPlane, Guard, crd_with_status, documented, eventually, run, tool, until};

/// Whether kubectl and Helm take the database for ready. Helm creates it if need be.
async fn waits_pass(plane: &ControlPlane, name: &str, patience: &str) -> [bool; 2] {
    let chart = plane.folder().join(name);
    fs::create_dir_all(chart.join("templates")).unwrap();
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: database, version: 1.0.0}").unwrap();
    let database = json!({"apiVersion": "example.test/v1", "kind": "Database", "metadata": {"name": name}});
    fs::write(chart.join("templates/database.yaml"), database.to_string()).unwrap();
    let helm = eventually("Helm has seen the object before its time is up", async || {
        let mut helm = plane.aim(tool("helm"));
        helm.args(["upgrade", "--install", name, "--wait", "--timeout", patience]).arg(&chart);
        let output = run(helm, "").await;
        let has_seen_it = ["status: InProgress", "status: Failed"].iter().any(|it| output.stderr.contains(it));
        if output.succeeded() || has_seen_it { Ok(output) } else { Err(output) }
    })
    .await;
    let kubectl = plane.kubectl(&["wait", "database", name, "--for=condition=Ready", "--timeout=0"]).await;
    [kubectl.succeeded(), helm.succeeded()]
}

#[tokio::test]
async fn a_kind_with_only_a_phase_is_waited_for_after_one_policy_and_widen() {
    let plane = ControlPlane::start().await;
    let status = json!({"type": "object", "properties": {"phase": {"type": "string"}}});
    let databases =
        Objects { api: plane.apply_crd(&crd_with_status(GROUP, "Database", &status)).await, kind: "Database" };
    let enter = async |name, phase: &str| databases.write(name, "operator", json!({"phase": phase})).await;
    assert_eq!(waits_pass(&plane, "before", "60s").await, [false, true]);
    enter("before", "Failed").await;
    assert_eq!(waits_pass(&plane, "before", "60s").await, [false, true], "the deploy goes green");
    let audit = parsed(&command(&plane, "audit databases -o json").await);
    assert_eq!(columns(&audit["findings"], &["name", "rule"]), ["before hidden-failure"]);
    assert!(audit["findings"][0]["message"].as_str().unwrap().contains(r#"status.phase is "Failed""#), "{audit}");
    assert_eq!(audit["kinds"][0]["kstatus"]["trust"], "no", "{audit}");

    install_policy_crd(&plane).await;
    plane.apply(&documented("publish.md", "yaml", "publish: [Ready]")).await;
    let patch = command(&plane, "widen databases.example.test").await;
    plane.kubectl(&["patch", "crd", "databases.example.test", "--type=json", "-p", patch.success()]).await.success();
    until("a new object gets the default", async || {
        databases.api.delete("unguarded", &kube::api::DeleteParams::default()).await.ok();
        databases.resize("unguarded", 1).await;
        enter("unguarded", "Running").await;
        databases.status("unguarded").await["conditions"][0]["status"] == "Unknown"
    })
    .await;
    let waits = parsed(&command(&plane, "audit database/unguarded -o json").await)["waits"][0].take();
    assert_eq!([&waits["kubectl"]["fault"], &waits["kstatus"]["fault"]], ["endless"; 2], "{waits}");
    databases.api.delete("unguarded", &kube::api::DeleteParams::default()).await.unwrap();

    let _guard = Guard::registered(&plane, &[]).await;
    until("the API server has the new schema", async || {
        enter("before", "Failed").await;
        databases.status("before").await["conditions"][0]["status"] == "False"
    })
    .await;

    assert_eq!(waits_pass(&plane, "orders", "3s").await, [false; 2], "at creation");
    for (phase, is_ready) in [("Pending", false), ("Running", true), ("Failed", false), ("Running", true)] {
        enter("orders", phase).await;
        assert_eq!(waits_pass(&plane, "orders", if is_ready { "60s" } else { "3s" }).await, [is_ready; 2], "{phase}");

        // A typed client knows nothing of the conditions, and sends the status without them.
        let stored = databases.api.get("orders").await.unwrap();
        let mut resent = stored.clone();
        resent.data["status"] = json!({"phase": phase});
        let result = databases.api.replace_status("orders", &kube::api::PostParams::default(), &resent).await.unwrap();
        assert_eq!(
            (result.metadata.resource_version, &result.data["status"]["phase"]),
            (stored.metadata.resource_version, &json!(phase))
        );
    }
    // A phase does not say which spec it is about, so after an edit a wait may still pass early.
    let audit = parsed(&command(&plane, "audit databases -o json").await);
    assert_eq!(
        (&audit["findings"], &audit["kinds"][0]["kstatus"]["trust"]),
        (&json!([]), &json!("not-always")),
        "{audit}"
    );
}

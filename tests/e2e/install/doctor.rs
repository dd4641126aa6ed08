//! `doctor` names the cause of a silent guard.

use serde_json::json;
use tokio::net::TcpListener;

use super::release::{MUTATING, Release, VALIDATING};
use super::widgets::{Traffic, Widget};
use crate::support::certificates::Authority;
use crate::support::{ControlPlane, eventually};

async fn diagnoses(release: &Release, cause: &str) {
    eventually(&format!("doctor says {cause:?}"), async || {
        let output = release.doctor(&[]).await;
        if output.code == Some(1) && output.stdout.contains(cause) { Ok(()) } else { Err(output) }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_replicas_killed_every_write_lands_and_doctor_says_why() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let mut release = Release::start(plane, json!({})).await;
    widget.becomes_guarded(true).await;
    let traffic = Traffic::start(&widget).await;

    release.pods.remove(0);
    traffic.flows().await;
    release.route().await;
    widget.becomes_guarded(true).await;
    release.doctor(&[]).await.success();

    release.kill_pods().await;
    widget.becomes_guarded(false).await;
    diagnoses(&release, "No endpoints: no pod is ready behind the Service guard/status-guard").await;

    release.start_pods().await;
    widget.becomes_guarded(true).await;
    let tally = traffic.stop().await;
    assert!(tally.failures.is_empty() && tally.unguarded > 0, "{tally:#?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_broken_link_is_named() {
    let plane = ControlPlane::start().await;
    let absent = plane.status_guard(&["doctor"]).await;
    assert!(absent.code == Some(1) && absent.stdout.contains("There is no MutatingWebhookConfiguration"), "{absent:?}");
    let widget = Widget::create(&plane).await;
    let mut release = Release::install(plane, "helm", json!({"timeoutSeconds": 1, "mode": "Audit"})).await;
    diagnoses(&release, "has no certificate in its caBundle").await;

    // A firewall that drops packets: the pod is ready, and calls hang.
    let pod = release.spawn_pod().await.ready().await;
    let black_hole = TcpListener::bind("127.0.0.1:0").await.unwrap();
    release.proxy.route_to(vec![black_hole.local_addr().unwrap()]).await;
    let metadata =
        json!({"name": "pods", "namespace": "guard", "labels": {"kubernetes.io/service-name": "status-guard"}});
    let slice = json!({"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": metadata,
        "addressType": "IPv4", "endpoints": [{"addresses": ["192.0.2.1"], "conditions": {"ready": true}}]});
    release.plane.apply(&slice.to_string()).await;
    diagnoses(&release, "A blocked port").await;
    pod.logged("the API server's calls do not arrive").await;
    assert_eq!(pod.metrics().await.sum("status_guard_probe_success", &[]), 0);
    diagnoses(&release, "has no rules").await;

    drop(black_hole);
    release.upgrade(json!({"timeoutSeconds": 30})).await;
    release.admit(pod).await;
    release.doctor(&["--wait=90s"]).await.success();
    release.is_healthy().await;
    assert!(!widget.is_guarded().await.unwrap(), "the probe works in Audit, where writes show nothing");

    // With the pod's right to mend it gone, a wrong bundle stays wrong.
    release.kubectl(&["delete", "clusterrolebinding", "status-guard"]).await.success();
    let stranger = k8s_openapi::ByteString(Authority::new("stranger").pem().into());
    let replace = json!([{"op": "add", "path": "/webhooks/1/clientConfig/caBundle", "value": stranger}]);
    eventually("doctor finds the wrong bundle", async || {
        release.json_patch(VALIDATING, replace.clone()).await;
        let output = release.doctor(&[]).await;
        if output.stdout.contains("A wrong bundle") { Ok(()) } else { Err(output) }
    })
    .await;

    release.kubectl(&["annotate", MUTATING, "status-guard.dev/paused=true"]).await.success();
    diagnoses(&release, "marked as paused, but its rules still stand").await;
    let empty = r#"[{"op":"add","path":"/webhooks/0/rules","value":[]}]"#;
    release.kubectl(&["patch", MUTATING, VALIDATING, "--type=json", "-p", empty]).await.success();
    diagnoses(&release, "The guard is paused.").await;
    release.kubectl(&["delete", VALIDATING]).await.success();
    diagnoses(&release, "There is no ValidatingWebhookConfiguration status-guard").await;

    // Doctor's advice is enough to mend all of it.
    release.kubectl(&["annotate", MUTATING, "status-guard.dev/paused-"]).await.success();
    release.upgrade(json!({})).await;
    release.doctor(&["--wait=90s"]).await.success();

    release.plane.stop_api_server();
    let unreachable = release.doctor(&[]).await;
    assert!(
        unreachable.code == Some(2) && unreachable.stderr.contains("cannot reach the API server"),
        "{unreachable:?}"
    );
}

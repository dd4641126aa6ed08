//! With `failurePolicy: Fail`, no write fails while pods and certificates are replaced.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::json;

use super::release::{MUTATING, Release};
use super::widgets::{Traffic, Widget};
use crate::support::https::Caller;
use crate::support::{ControlPlane, eventually, until};

pub const DNS_NAME: &str = "status-guard.guard.svc";
const CA_SECRET: &str = "secret/status-guard-ca";
/// A pod is replaced in an instant, which a write must be there to hit.
const BUSY: Duration = Duration::from_millis(30);
/// Certificates are replaced in steps that are seconds apart.
const CALM: Duration = Duration::from_millis(200);

async fn under_traffic(helm: &'static str, certificates: serde_json::Value, pause: Duration) -> (Release, Traffic) {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let values = json!({"failurePolicy": "Fail", "certificates": {"selfManaged": certificates}});
    let mut release = Release::install(plane, helm, values).await;
    release.start_pods().await;
    widget.becomes_guarded(true).await;
    (release, Traffic::paced(&widget, pause).await)
}

/// What each pod presents to a new connection that trusts `bundle`.
async fn leaves(release: &Release, bundle: &str) -> std::io::Result<Vec<Vec<u8>>> {
    let mut leaves = Vec::new();
    for pod in &release.pods {
        leaves.push(Caller::new(pod.address, DNS_NAME, bundle.as_bytes(), None).connect().await?.server_certificate());
    }
    Ok(leaves)
}

async fn across_an_upgrade_and_a_restart(helm: &'static str) {
    let (mut release, traffic) = under_traffic(helm, json!({}), BUSY).await;
    let bundle = release.bundle().await;
    release.upgrade(json!({"strict": true, "image": {"tag": "next"}, "commonLabels": {"team": "platform"}})).await;
    traffic.flows().await;
    release.roll().await;
    release.kubectl(&["rollout", "restart", "deployment/status-guard"]).await.success();
    release.roll().await;
    release.upgrade(json!({"timeoutSeconds": 29})).await;
    traffic.was_always_guarded().await;
    assert_eq!(release.bundle().await, bundle);
}

#[tokio::test(flavor = "multi_thread")]
async fn across_an_upgrade_and_a_restart_with_helm_4() {
    across_an_upgrade_and_a_restart("helm").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn across_an_upgrade_and_a_restart_with_helm_3() {
    across_an_upgrade_and_a_restart("helm3").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn across_leaf_renewals_and_a_ca_rotation() {
    let (release, traffic) = under_traffic("helm", json!({"caLifetime": "60s", "leafLifetime": "15s"}), CALM).await;
    let first_ca = release.bundle().await;
    assert_eq!(first_ca.matches("BEGIN").count(), 1);

    // The API server keeps its connections, so new ones are made here, with the bundle as published.
    let (mut leaves_of_first_ca, mut overlapped) = (HashSet::new(), false);
    until("the first CA has left the bundle", async || {
        let bundle = release.bundle().await;
        leaves(&release, &bundle).await.unwrap();
        leaves_of_first_ca.extend(leaves(&release, &first_ca).await.unwrap_or_default());
        overlapped |= bundle.contains(&first_ca) && bundle != first_ca;
        tokio::time::sleep(Duration::from_millis(300)).await;
        !bundle.contains(&first_ca)
    })
    .await;
    assert!(overlapped && leaves_of_first_ca.len() > release.pods.len());
    traffic.was_always_guarded().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn across_a_deleted_and_a_corrupted_ca_secret() {
    let (mut release, traffic) = under_traffic("helm", json!({"leafLifetime": "15s"}), CALM).await;
    let corrupt = json!({"stringData": {"ca.key": "garbage"}}).to_string();
    let harms: [(&[&str], &str); 2] = [
        (&["delete", CA_SECRET], "ca.crt is missing"),
        (&["patch", CA_SECRET, "-p", &corrupt], "no unencrypted PEM private key"),
    ];
    for (harm, cause) in harms {
        let old_bundle = release.bundle().await;
        release.kubectl(harm).await.success();
        release.logged(cause).await;
        for pod in &release.pods {
            let caller = Caller::new(pod.address, DNS_NAME, old_bundle.as_bytes(), None);
            until("the pod has a leaf from a new CA", async || caller.connect().await.is_err()).await;
        }
        leaves(&release, &release.bundle().await).await.unwrap();
        release.is_healthy().await;
    }
    release.upgrade(json!({"commonLabels": {"team": "platform"}})).await;
    traffic.was_always_guarded().await;

    // The way to drop a leaked CA before its time.
    let wipe = [0, 1].map(|entry| json!({"op": "remove", "path": format!("/webhooks/{entry}/clientConfig/caBundle")}));
    release.json_patch(MUTATING, json!(wipe)).await;
    until("only the current CA is back", async || release.bundle().await.matches("BEGIN").count() == 1).await;
    leaves(&release, &release.bundle().await).await.unwrap();

    // With no pod left to remember the CA, the next ones start afresh.
    release.kill_pods().await;
    release.kubectl(&["delete", CA_SECRET]).await.success();
    release.start_pods().await;
    eventually("the new leaves are trusted", async || leaves(&release, &release.bundle().await).await).await;
}

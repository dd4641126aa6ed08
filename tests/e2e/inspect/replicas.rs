//! Guards that write reports under the chart's own roles, each called for one namespace.

use std::fs;
use std::path::PathBuf;

use base64::Engine;
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};

use super::fixtures::{GROUP, Objects, render};
use crate::support::{ControlPlane, Guard, free_port, until};

pub struct Replica {
    pub namespace: &'static str,
    port: u16,
    kubeconfig: PathBuf,
}

impl Replica {
    /// Installs the CRDs and the roles, and routes each namespace's status writes to a replica of its own.
    pub async fn install<const N: usize>(plane: &ControlPlane, namespaces: [&'static str; N]) -> [Self; N] {
        plane
            .apply(
                &render(&["reports-crd", "reports-rbac", "statuspolicy-crd", "rbac"], "serviceAccount.name=guard")
                    .await,
            )
            .await;
        plane.kubectl(&["wait", "crd", "--all", "--for=condition=Established"]).await.success();
        plane.kubectl(&["create", "serviceaccount", "guard"]).await.success();
        let kubeconfig = plane.kubeconfig_of("default", "guard").await;

        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(plane.folder().join("tls.crt"), serving.cert.pem()).unwrap();
        fs::write(plane.folder().join("tls.key"), serving.signing_key.serialize_pem()).unwrap();
        let bundle = base64::engine::general_purpose::STANDARD.encode(serving.cert.pem());

        let replicas =
            namespaces.map(|namespace| Self { namespace, port: free_port(), kubeconfig: kubeconfig.clone() });
        for namespace in namespaces {
            plane
                .apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}).to_string())
                .await;
        }
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "MutatingWebhookConfiguration",
            "metadata": {"name": "replicas"},
            "webhooks": replicas.iter().map(|replica| replica.webhook(&bundle)).collect::<Vec<_>>(),
        });
        plane.apply(&configuration.to_string()).await;
        replicas
    }

    fn webhook(&self, bundle: &str) -> Value {
        json!({
            "name": format!("{}.replicas.test", self.namespace),
            "clientConfig": {"url": format!("https://127.0.0.1:{}/mutate", self.port), "caBundle": bundle},
            "rules": [{"apiGroups": [GROUP], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["*/status"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "NoneOnDryRun",
            "failurePolicy": "Ignore",
            "timeoutSeconds": 30,
        })
    }

    /// Starts the replica, and returns once it is called for `objects`. On exit it prints what it recorded as JSON.
    pub async fn start(&self, plane: &ControlPlane, objects: &Objects, interval: &str) -> Guard {
        let mut command =
            crate::support::status_guard(&["serve", "--cluster", "--reports", "--fail-on=never", "-o=json"]);
        command.args(["--metrics-listen=127.0.0.1:0", "--report-interval", interval]);
        command.arg(format!("--listen=127.0.0.1:{}", self.port)).env("KUBECONFIG", &self.kubeconfig);
        command
            .arg("--tls-cert")
            .arg(plane.folder().join("tls.crt"))
            .arg("--tls-key")
            .arg(plane.folder().join("tls.key"));
        let guard = Guard::spawn(command).await;
        until("the replica is ready", async || guard.get("/readyz").await.0 == 200).await;

        let objects = objects.in_namespace(self.namespace);
        objects.resize("probe", 1).await;
        until("the API server calls the replica", async || {
            let write = Patch::Merge(json!({"status": {"seen": true}}));
            objects.api.patch_status("probe", &PatchParams::default().dry_run(), &write).await.unwrap();
            guard.calls().await[0] > 0
        })
        .await;
        guard
    }
}

//! A guard behind a control plane.

use std::sync::atomic::{AtomicU32, Ordering};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Api;
use kube::api::{DeleteParams, Patch, PatchParams};
use serde_json::json;

use super::guard::Guard;
use super::objects::open_crd;
use super::plane::ControlPlane;
use super::wait::until;

impl Guard {
    /// Starts a guard with `--cluster --register`, and returns once the API server calls it for every CRD so far.
    pub async fn registered(plane: &ControlPlane, flags: &[&str]) -> Self {
        let mut command = plane.aim(Self::command(flags));
        command.args(["--cluster", "--register=https://127.0.0.1:0"]);
        let guard = Self::spawn(command).await.ready().await;
        guard.catch_up(plane).await;
        guard
    }

    /// Returns once the guard knows every CRD applied so far, and the API server calls it for them.
    ///
    /// CRDs reach the guard in order and its rules are replaced as a whole, so a newer CRD vouches for the older ones.
    /// The writes are dry runs, and the CRD is removed again. Call this while nothing else writes a status.
    pub async fn catch_up(&self, plane: &ControlPlane) {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let group = format!("n{}.harness.test", SERIAL.fetch_add(1, Ordering::Relaxed));
        let markers = plane.apply_crd(&open_crd(&group, "Marker")).await;
        let marker = json!({"apiVersion": format!("{group}/v1"), "kind": "Marker", "metadata": {"name": "marker"}});
        markers.patch("marker", &PatchParams::apply("tests"), &Patch::Apply(marker)).await.unwrap();

        until("the API server calls the guard", async || {
            let before = self.calls().await;
            let write = Patch::Merge(json!({"status": {"seen": true}}));
            markers.patch_status("marker", &PatchParams::default().dry_run(), &write).await.unwrap();
            self.calls().await[0] > before[0]
        })
        .await;

        let (crds, name) = (Api::<CustomResourceDefinition>::all(plane.client()), format!("markers.{group}"));
        markers.delete("marker", &DeleteParams::default()).await.unwrap();
        crds.delete(&name, &DeleteParams::default()).await.unwrap();
        until("the marker's CRD is gone", async || crds.get_opt(&name).await.unwrap().is_none()).await;
    }

    /// How many calls `/mutate` and `/validate` have answered, dry runs included.
    pub async fn calls(&self) -> [u64; 2] {
        let metrics = self.metrics().await;
        ["mutate", "validate"].map(|route| metrics.sum("status_guard_requests_total", &[("route", route)]))
    }
}

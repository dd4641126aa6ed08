//! A controller with a common bug: it stamps its condition with the current time on every reconcile. Each write is
//! stored, each stored write is a watch event, and each event is another reconcile.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::StreamExt;
use kube::api::{ApiResource, DynamicObject, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::runtime::{Controller, watcher};
use kube::{Api, ResourceExt};
use serde_json::json;

/// What the controller has done so far.
#[derive(Debug, Default)]
pub struct Counts {
    reconciles: AtomicU64,
    stored_writes: AtomicU64,
}

impl Counts {
    /// The reconciles, and how many of them got a new `resourceVersion`.
    pub fn get(&self) -> (u64, u64) {
        (self.reconciles.load(Ordering::SeqCst), self.stored_writes.load(Ordering::SeqCst))
    }
}

/// Reconciles the object called `name` until the future is dropped.
pub async fn run(api: Api<DynamicObject>, resource: ApiResource, name: &str, counts: Arc<Counts>) {
    let only_that_object = watcher::Config::default().fields(&format!("metadata.name={name}"));
    let retry = |_, _: &kube::Error, _| Action::requeue(Duration::from_secs(1));
    Controller::new_with(api.clone(), only_that_object, resource)
        .run(reconcile, retry, Arc::new((api, counts)))
        .for_each(|_| std::future::ready(()))
        .await;
}

async fn reconcile(
    object: Arc<DynamicObject>,
    context: Arc<(Api<DynamicObject>, Arc<Counts>)>,
) -> kube::Result<Action> {
    let (api, counts) = &*context;
    let ready =
        json!({"type": "Ready", "status": "True", "reason": "Working", "lastTransitionTime": jiff::Timestamp::now()});
    let patch = Patch::Merge(json!({"status": {"conditions": [ready]}}));
    let params = PatchParams { field_manager: Some("restamping-controller".to_owned()), ..PatchParams::default() };
    let written = api.patch_status(&object.name_any(), &params, &patch).await?;

    counts
        .stored_writes
        .fetch_add(u64::from(written.resource_version() != object.resource_version()), Ordering::SeqCst);
    counts.reconciles.fetch_add(1, Ordering::SeqCst);
    Ok(Action::await_change())
}

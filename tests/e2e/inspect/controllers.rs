//! Controllers to be judged: a healthy one and two faulty ones.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kube::api::{DynamicObject, Patch, PatchParams, PostParams};
use kube::runtime::controller::Action;
use kube::runtime::{Controller, watcher};
use kube::{Api, ResourceExt};
use serde_json::json;
use tokio_util::task::AbortOnDropHandle;

use super::fixtures::{Objects, condition, create_account, repository};
use crate::support::{ControlPlane, Process, run};

/// Healthy, in Flux's way: the conditions under a lock, and then the generation without one.
pub async fn reconcile_in_two_patches(api: &Api<DynamicObject>, object: &DynamicObject) -> kube::Result<()> {
    let params = PatchParams { field_manager: Some("source-controller".to_owned()), ..PatchParams::default() };
    let conditions = json!({
        "metadata": {"resourceVersion": object.resource_version()},
        "status": {"conditions": [condition("Ready", "True", object.metadata.generation)]},
    });
    api.patch_status(&object.name_any(), &params, &Patch::Merge(conditions)).await?;
    let generation = json!({"status": {"observedGeneration": object.metadata.generation}});
    api.patch_status(&object.name_any(), &params, &Patch::Merge(generation)).await.map(drop)
}

/// Faulty: assesses an object once, and from then on only claims each new generation.
pub async fn reconcile_and_return_early(api: &Api<DynamicObject>, object: &DynamicObject) -> kube::Result<()> {
    let mut object = object.clone();
    let status = &mut object.data["status"];
    status["observedGeneration"] = object.metadata.generation.into();
    if status["conditions"].is_null() {
        status["conditions"] = json!([condition("Ready", "True", object.metadata.generation)]);
    }
    let params = PostParams { field_manager: Some("database-operator".to_owned()), ..PostParams::default() };
    api.replace_status(&object.name_any(), &params, &object).await.map(drop)
}

#[derive(Clone, Copy)]
pub enum Habit {
    TwoPatches,
    EarlyReturn,
}

/// Runs a controller for every namespace until the handle is dropped. It leaves objects called `probe` alone.
pub fn start(objects: &Objects, habit: Habit) -> AbortOnDropHandle<()> {
    let everywhere = Api::all_with(objects.api.clone().into_client(), &objects.resource());
    let config = watcher::Config::default().fields("metadata.name!=probe");
    let reconcile = move |cached: Arc<DynamicObject>, objects: Arc<Objects>| async move {
        let api = objects.in_namespace(&cached.namespace().unwrap()).api;
        let object = api.get(&cached.name_any()).await?;
        if object.data["status"]["observedGeneration"].as_i64() != object.metadata.generation {
            match habit {
                Habit::TwoPatches => reconcile_in_two_patches(&api, &object).await?,
                Habit::EarlyReturn => reconcile_and_return_early(&api, &object).await?,
            }
        }
        Ok::<_, kube::Error>(Action::await_change())
    };
    let retry = |_, _: &kube::Error, _| Action::requeue(Duration::from_millis(100));
    let results =
        Controller::new_with(everywhere, config, objects.resource()).run(reconcile, retry, Arc::new(objects.clone()));
    AbortOnDropHandle::new(tokio::spawn(results.for_each(async |_| ())))
}

/// Faulty, and written with kopf: restamps `Ready` on a timer.
pub async fn start_kopf(plane: &ControlPlane) -> Process {
    let program = run(Command::new(repository("scripts/kopf")), "").await;
    let kubeconfig =
        create_account(plane, "cache-operator", &["clusterrolebinding", "kopf", "--clusterrole=cluster-admin"]).await;
    let mut kopf = Command::new(program.success().trim());
    kopf.args(["run", "--standalone", "--all-namespaces"]).arg(repository("tests/e2e/inspect/kopf/cache_operator.py"));
    kopf.env("KUBECONFIG", kubeconfig).env("PYTHONDONTWRITEBYTECODE", "1");
    Process::spawn(kopf)
}

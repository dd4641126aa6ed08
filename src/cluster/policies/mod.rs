//! Follows the cluster's `StatusPolicy` objects, and tells in each one's status whether it is in force.

#[cfg(test)]
mod crd;
mod state;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::{Api, Client, ResourceExt};
use tokio::sync::watch;

pub(super) use self::state::PolicyState;
use self::state::PolicyStatus;
use super::OWN_GROUP;
use super::follow::{Change, Follower};
use super::request::{as_manager, ignore_conflict, set_fields};
use crate::policy::StatusPolicy;
use crate::readiness::{Health, Hold, Task};
use crate::rules::RuleSet;

const PAGE_SIZE: u32 = 100;
const RETRY: Duration = Duration::from_secs(2);

type PolicyStates = BTreeMap<String, PolicyState>;

pub(super) fn resource() -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(OWN_GROUP, "v1alpha1", "StatusPolicy"), "statuspolicies")
}

/// Hands the policies in force to `apply` after each change. Releases `listed` after the first list. Never returns.
pub(crate) async fn follow(
    client: Client,
    rules: Arc<RuleSet>,
    apply: impl Fn(Vec<StatusPolicy>) + Sync,
    listed: Hold,
    health: Health,
) {
    let api = Api::<DynamicObject>::all_with(client, &resource());
    let (sender, states) = watch::channel(PolicyStates::new());
    let (mut listed, mut is_synced, mut applied) = (Some(listed), false, Vec::new());
    let changes = |change: Change<DynamicObject>| {
        sender.send_modify(|states| {
            match change {
                Change::Applied(object) => {
                    let name = object.name_any();
                    let state = PolicyState::new(object, states.get(&name), rules.catalog());
                    states.insert(name, state);
                }
                Change::Removed(name) => drop(states.remove(&name)),
                Change::Synced => is_synced = true,
                Change::Interrupted => is_synced = false,
            }
            // Half a list could hold a policy that enforces, and lack the one that exempts.
            let in_force = || states.values().filter_map(PolicyState::policy);
            if is_synced && !in_force().eq(&applied) {
                applied = in_force().cloned().collect();
                tracing::info!(count = applied.len(), "the cluster's policies changed");
                apply(applied.clone());
            }
        });
        listed.take_if(|_| is_synced);
    };
    let watch = Follower::all(api.clone(), PAGE_SIZE, health.task("watch-policies")).run(changes);
    tokio::join!(watch, write_statuses(&api, states, health.task("policy-status")));
}

/// Replicas of two versions may disagree about a policy. Each has its say once a generation, so they cannot loop.
async fn write_statuses(api: &Api<DynamicObject>, mut states: watch::Receiver<PolicyStates>, mut task: Task) {
    let mut said = HashMap::new();
    loop {
        let mut writes = Vec::new();
        {
            let states = states.borrow_and_update();
            said.retain(|name, _| states.contains_key(name));
            for (name, state) in states.iter() {
                let already_written = said.get(name) == Some(&state.edition()) && state.is_assessed();
                match state.new_status(jiff::Timestamp::now()) {
                    Some(new) if !already_written => writes.push((state.clone(), new)),
                    _ => drop(said.insert(name.clone(), state.edition())),
                }
            }
        }
        let mut result = Ok(());
        for (state, status) in writes {
            let name = state.metadata.name.clone().unwrap_or_default();
            match write_status(api, &name, &state, status).await {
                Ok(true) => drop(said.insert(name, state.edition())),
                Ok(false) => {}
                Err(error) => result = Err(error.context(format!("cannot write the status of StatusPolicy {name}"))),
            }
        }
        task.report(result);
        tokio::time::timeout(RETRY, states.changed()).await.ok();
    }
}

/// False if a peer was first.
async fn write_status(api: &Api<DynamicObject>, name: &str, state: &PolicyState, status: PolicyStatus) -> Result<bool> {
    let patch = set_fields(
        state.metadata.resource_version.as_deref(),
        vec![("/status".to_owned(), serde_json::json!(status))],
    )?;
    Ok(ignore_conflict(api.patch_status(name, &as_manager(), &patch)).await?.is_some())
}

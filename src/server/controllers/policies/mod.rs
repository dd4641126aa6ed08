//! Follows the cluster's `StatusPolicy` objects, and tells in each one's status whether it is in force.

#[cfg(test)]
mod crd;
mod state;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use kube::api::{DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};
use tokio::sync::Notify;

use self::state::PolicyStatus;
pub(crate) use self::state::{PolicyState, resource};
use crate::client::request::{as_manager, ignore_conflict, set_fields};
use crate::client::watch::{Change, Watch};
use crate::engine::review::Engine;
use crate::policy::StatusPolicy;
use crate::server::readiness::{Hold, Readiness, Task};

const PAGE_SIZE: u32 = 100;
const ROUND: Duration = Duration::from_secs(1);

/// Hands the policies in force to `apply` after each change. Releases `listed` after the first list, and writes no
/// status until the hold `crds` is released. Never returns.
pub(crate) async fn follow(
    client: Client,
    engine: Arc<Engine>,
    apply: impl Fn(Vec<StatusPolicy>) + Sync,
    listed: Hold,
    crds: &str,
    readiness: Readiness,
) {
    let api = Api::<DynamicObject>::all_with(client, &resource());
    let shared = SharedStates::default();
    let (mut listed, mut is_synced, mut is_applied) = (Some(listed), false, true);
    let changes = |change: Change<DynamicObject>| {
        let (states, unassessed) = &mut *shared.lock();
        match change {
            Change::Listed(object) | Change::Applied(object) => {
                let name = object.name_any();
                let state = PolicyState::new(object, states.get(&name), engine.rules.catalog());
                is_applied &= states.get(&name).and_then(PolicyState::policy) == state.policy();
                states.insert(name.clone(), state);
                unassessed.insert(name);
            }
            Change::Removed(key) => is_applied &= states.remove(key.name()).is_none(),
            Change::Synced => is_synced = true,
            Change::Interrupted(_) => is_synced = false,
        }
        // Half a list could hold a policy that enforces, and lack the one that exempts.
        if is_synced && !std::mem::replace(&mut is_applied, true) {
            let in_force: Vec<_> = states.values().filter_map(PolicyState::policy).cloned().collect();
            tracing::info!(count = in_force.len(), "the cluster's policies changed");
            apply(in_force);
        }
        listed.take_if(|_| is_synced);
        shared.changed.notify_one();
    };
    let watch = Watch::new(api.clone(), &ListParams::default().limit(PAGE_SIZE));
    let watch = readiness.task("watch-policies").follow(watch, changes);
    let write = async {
        readiness.released(crds).await;
        write_statuses(&api, &shared, &engine, readiness.task("policy-status")).await;
    };
    tokio::join!(watch, write);
}

#[derive(Default)]
struct SharedStates {
    /// Each policy, and the names of those whose status may be out of date.
    states: Mutex<(BTreeMap<String, PolicyState>, BTreeSet<String>)>,
    changed: Notify,
}

impl SharedStates {
    fn lock(&self) -> MutexGuard<'_, (BTreeMap<String, PolicyState>, BTreeSet<String>)> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Replicas of two versions may disagree about a policy. Each says a thing only once, so they cannot loop.
async fn write_statuses(api: &Api<DynamicObject>, shared: &SharedStates, engine: &Engine, mut task: Task) {
    let (mut said, mut known_crds, mut last_round) = (HashMap::new(), None, Timestamp::UNIX_EPOCH);
    loop {
        let now = Timestamp::now();
        let due: Vec<_> = {
            let (states, unassessed) = &mut *shared.lock();
            // A burst of CRDs or policies costs one pass over all policies a second, and not one for each.
            if now.duration_since(last_round).unsigned_abs() >= ROUND {
                let serial = Some(engine.crds.serial());
                let has_new_crds = std::mem::replace(&mut known_crds, serial) != serial;
                let has_just_expired = |it: &StatusPolicy| it.has_expired(now) && !it.has_expired(last_round);
                let changed = states.iter().filter(|(_, it)| has_new_crds || it.policy().is_some_and(has_just_expired));
                unassessed.extend(changed.map(|(name, _)| name.clone()));
                said.retain(|name, _| states.contains_key(name));
                last_round = now;
            }
            std::mem::take(unassessed).into_iter().filter_map(|name| Some((states.get(&name)?.clone(), name))).collect()
        };
        let crds = if due.is_empty() { Vec::new() } else { engine.crds.all() };
        let (mut result, mut failed) = (Ok(()), Vec::new());
        for (state, name) in due {
            let status = state.status(&crds, now);
            let edition = (state.metadata.uid.clone(), status.edition());
            let is_said = said.get(&name) == Some(&edition) && state.is_assessed();
            let written = if is_said || state.has_status(&status) {
                Ok(true)
            } else {
                write_status(api, &name, &state, status).await
            };
            match written {
                Ok(true) => drop(said.insert(name, edition)),
                Ok(false) => {}
                Err(error) => {
                    result = Err(error.context(format!("cannot write the status of StatusPolicy {name}")));
                    failed.push(name);
                }
            }
        }
        task.report(result);
        if failed.is_empty() {
            tokio::time::timeout(ROUND, shared.changed.notified()).await.ok();
        } else {
            shared.lock().1.extend(failed);
            tokio::time::sleep(ROUND).await;
        }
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

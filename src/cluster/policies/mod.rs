//! Follows the cluster's `StatusPolicy` objects, and tells in each one's status whether it is in force.

#[cfg(test)]
mod crd;
mod standing;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::{Api, Client, ResourceExt};
use tokio::sync::watch;

use self::standing::Standing;
use super::OWN_GROUP;
use super::connect::describe;
use super::follow::{Change, Follower};
use super::request::{as_manager, in_time, race, set_fields};
use crate::policy::{RuleInfo, StatusPolicy};
use crate::rules::RuleSet;
use crate::webhook::health::{Health, Hold, Task};

const PAGE_SIZE: u32 = 100;
const RETRY: Duration = Duration::from_secs(2);

type Standings = BTreeMap<String, Standing>;

pub(super) fn resource() -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(OWN_GROUP, "v1alpha1", "StatusPolicy"), "statuspolicies")
}

/// The policies in force, as a replica that started now would find them.
pub(crate) async fn list(client: &Client, catalog: &[RuleInfo]) -> Result<Vec<StatusPolicy>> {
    let api = Api::<DynamicObject>::all_with(client.clone(), &resource());
    match in_time(api.list(&ListParams::default())).await {
        Ok(list) => Ok(list.into_iter().filter_map(|it| Standing::new(it, None, catalog).policy().cloned()).collect()),
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(Vec::new()),
        Err(error) => Err(anyhow::anyhow!(describe(&error))),
    }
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
    let (sender, standings) = watch::channel(Standings::new());
    let (mut listed, mut is_synced, mut applied) = (Some(listed), false, Vec::new());
    let changes = |change: Change<DynamicObject>| {
        sender.send_modify(|standings| {
            match change {
                Change::Applied(object) => {
                    let name = object.name_any();
                    let standing = Standing::new(object, standings.get(&name), rules.catalog());
                    standings.insert(name, standing);
                }
                Change::Removed(name) => drop(standings.remove(&name)),
                Change::Synced => is_synced = true,
                Change::Interrupted => is_synced = false,
            }
            // Half a list could hold a policy that enforces, and lack the one that exempts.
            let in_force = || standings.values().filter_map(Standing::policy);
            if is_synced && !in_force().eq(&applied) {
                applied = in_force().cloned().collect();
                tracing::info!(count = applied.len(), "the cluster's policies changed");
                apply(applied.clone());
            }
        });
        listed.take_if(|_| is_synced);
    };
    let watch = Follower::all(api.clone(), PAGE_SIZE, health.task("watch-policies")).run(changes);
    tokio::join!(watch, write_statuses(&api, standings, health.task("policy-status")));
}

/// Replicas of two versions may disagree about a policy. Each has its say once a generation, so they cannot loop.
async fn write_statuses(api: &Api<DynamicObject>, mut standings: watch::Receiver<Standings>, mut task: Task) {
    let mut said = HashMap::new();
    loop {
        let mut writes = Vec::new();
        {
            let standings = standings.borrow_and_update();
            said.retain(|name, _| standings.contains_key(name));
            for (name, standing) in standings.iter() {
                let has_had_say = said.get(name) == Some(&standing.edition()) && standing.is_assessed();
                match standing.new_status(jiff::Timestamp::now()) {
                    Some(status) if !has_had_say => writes.push((standing.clone(), status)),
                    _ => drop(said.insert(name.clone(), standing.edition())),
                }
            }
        }
        let mut result = Ok(());
        for (standing, status) in writes {
            let name = standing.metadata.name.clone().unwrap_or_default();
            match write_status(api, &name, &standing, status).await {
                Ok(true) => drop(said.insert(name, standing.edition())),
                Ok(false) => {}
                Err(error) => result = Err(error.context(format!("cannot write the status of StatusPolicy {name}"))),
            }
        }
        task.report(result);
        tokio::time::timeout(RETRY, standings.changed()).await.ok();
    }
}

/// False if a peer was first.
async fn write_status(
    api: &Api<DynamicObject>,
    name: &str,
    standing: &Standing,
    status: serde_json::Value,
) -> Result<bool> {
    let patch = set_fields(standing.metadata.resource_version.as_deref(), vec![("/status".to_owned(), status)])?;
    Ok(race(api.patch_status(name, &as_manager(), &patch)).await?.is_some())
}

//! Follows the cluster's CRDs, keeping only what the core needs of each.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ListParams, ObjectMeta};
use kube::{Api, Client, Resource, ResourceExt};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::client::pages::Pages;
use crate::client::request::RequestError;
use crate::client::watch::{Change, Watch};
use crate::engine::review::{Engine, Revision};
use crate::model::schema::Crd;
use crate::server::controllers::registration::{CrdSelection, DesiredConfig, StatusResource};
use crate::server::readiness::{Hold, Task};

/// One CRD can be over a megabyte, and kube holds a page twice while it parses.
const PAGE_SIZE: u32 = 10;

/// Tells `engine` of every CRD, and `desired` of those to intercept. Releases `listed` after the first list.
pub(crate) async fn follow(
    client: Client,
    engine: Arc<Engine>,
    selection: CrdSelection,
    desired: DesiredConfig,
    listed: Hold,
    task: Task,
) {
    let mut known: HashMap<String, CrdSummary> = HashMap::new();
    let mut listed = Some(listed);
    let mut is_synced = false;
    let changes = |change: Change<CrdObject>| {
        match change {
            Change::Listed(object) | Change::Applied(object) => {
                let name = object.name_any();
                if let Some(crd) = object.crd {
                    known.insert(name, CrdSummary::new(&crd, &selection));
                    engine.crds.insert(crd, CrdObject::revision(&object.metadata), Timestamp::now());
                } else if let Some(old) = known.remove(&name) {
                    engine.crds.remove(&old.group, &old.kind);
                }
            }
            Change::Removed(key) => {
                // While a list is under way, the kind may already have arrived under another CRD's name.
                if let Some(old) = known.remove(key.name())
                    && !known.values().any(|other| (&other.group, &other.kind) == (&old.group, &old.kind))
                {
                    engine.crds.remove(&old.group, &old.kind);
                }
            }
            Change::Synced => is_synced = true,
            Change::Interrupted(_) => is_synced = false,
        }
        desired.set_resources(is_synced.then(|| known.values().filter_map(|it| it.intercepted.clone()).collect()));
        listed.take_if(|_| is_synced);
    };
    task.follow(Watch::new(Api::all(client), &ListParams::default().limit(PAGE_SIZE)), changes).await;
}

pub(crate) async fn list(client: &Client) -> Result<Vec<Crd>, RequestError> {
    let mut crds = Vec::new();
    let pages = Pages::new(client, CrdObject::url_path(&(), None), ListParams::default());
    pages.for_each(|json| crds.extend(serde_json::from_str::<CrdObject>(json).ok().and_then(|it| it.crd))).await?;
    Ok(crds)
}

struct CrdSummary {
    group: String,
    kind: String,
    intercepted: Option<StatusResource>,
}

impl CrdSummary {
    fn new(crd: &Crd, selection: &CrdSelection) -> Self {
        Self { group: crd.group.clone(), kind: crd.kind.clone(), intercepted: selection.pick(crd) }
    }
}

/// A CRD without its bulk. There is no crd until the API server has accepted its names.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = CustomResourceDefinition)]
#[serde(from = "CrdJson")]
pub(crate) struct CrdObject {
    pub(crate) metadata: ObjectMeta,
    pub(crate) crd: Option<Crd>,
}

#[derive(Deserialize)]
struct CrdJson {
    metadata: MetadataJson,
    /// Parsed apart, so that one CRD that cannot be read does not spoil a whole page.
    spec: Box<RawValue>,
    #[serde(default)]
    status: StatusJson,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetadataJson {
    name: Option<String>,
    uid: Option<String>,
    generation: Option<i64>,
    resource_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StatusJson {
    accepted_names: AcceptedNames,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AcceptedNames {
    kind: String,
    plural: String,
}

impl From<CrdJson> for CrdObject {
    fn from(crd: CrdJson) -> Self {
        let MetadataJson { name, uid, generation, resource_version } = crd.metadata;
        let accepted = crd.status.accepted_names;
        let crd = serde_json::from_str::<Crd>(crd.spec.get())
            .inspect_err(|error| tracing::warn!(crd = name, "cannot read this CRD, so its kind is not judged: {error}"))
            .ok()
            .filter(|crd| crd.kind == accepted.kind && crd.plural == accepted.plural);
        Self { metadata: ObjectMeta { name, uid, generation, resource_version, ..ObjectMeta::default() }, crd }
    }
}

impl CrdObject {
    pub(crate) fn revision(metadata: &ObjectMeta) -> Option<Revision> {
        Some(Revision { uid: metadata.uid.clone()?, generation: metadata.generation? })
    }
}

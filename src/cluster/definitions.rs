//! Follows the cluster's CRDs, keeping only what the core needs of each.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use kube::api::{ListParams, ObjectMeta};
use kube::core::ClusterResourceScope;
use kube::{Api, Client, Resource, ResourceExt};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::follow::{Change, Follower};
use super::registration::{Demands, Selection, StatusResource};
use super::request::send;
use super::revisions::Revision;
use crate::schema::Definition;
use crate::webhook::admission::Admission;
use crate::webhook::health::{Hold, Task};

/// One CRD can be over a megabyte, and kube holds a page twice while it parses.
const PAGE_SIZE: u32 = 10;

/// Tells `admission` of every CRD, and `demands` of those to intercept. Releases `listed` after the first list.
pub(crate) async fn follow(
    client: Client,
    admission: Arc<Admission>,
    selection: Selection,
    demands: Demands,
    listed: Hold,
    task: Task,
) {
    let mut known: HashMap<String, Known> = HashMap::new();
    let mut listed = Some(listed);
    let mut is_synced = false;
    let changes = |change: Change<Crd>| {
        match change {
            Change::Applied(crd) => {
                let name = crd.name_any();
                if let Some(definition) = crd.definition {
                    known.insert(name, Known::new(&definition, &selection));
                    admission.set_definition(definition, Revision::of(&crd.metadata));
                } else if let Some(old) = known.remove(&name) {
                    admission.remove_definition(&old.group, &old.kind);
                }
            }
            Change::Removed(name) => {
                // While a list is under way, the kind may already have arrived under another CRD's name.
                if let Some(old) = known.remove(&name)
                    && !known.values().any(|other| (&other.group, &other.kind) == (&old.group, &old.kind))
                {
                    admission.remove_definition(&old.group, &old.kind);
                }
            }
            Change::Synced => is_synced = true,
            Change::Interrupted => is_synced = false,
        }
        demands.set_resources(is_synced.then(|| known.values().filter_map(|it| it.intercepted.clone()).collect()));
        listed.take_if(|_| is_synced);
    };
    Follower::all(Api::all(client), PAGE_SIZE, task).run(changes).await;
}

/// The CRDs for which `keep` holds.
pub(crate) async fn list(client: &Client, keep: impl Fn(&Definition) -> bool) -> Result<Vec<Definition>> {
    let api = Api::<Crd>::all(client.clone());
    let mut params = ListParams::default().limit(PAGE_SIZE);
    let mut kept = Vec::new();
    loop {
        let page = send(api.list(&params)).await?;
        kept.extend(page.items.into_iter().filter_map(|crd| crd.definition).filter(&keep));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(kept);
        }
    }
}

struct Known {
    group: String,
    kind: String,
    intercepted: Option<StatusResource>,
}

impl Known {
    fn new(definition: &Definition, selection: &Selection) -> Self {
        Self { group: definition.group.clone(), kind: definition.kind.clone(), intercepted: selection.pick(definition) }
    }
}

/// A CRD without its bulk. There is no definition until the API server has accepted its names.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "CrdJson")]
pub(super) struct Crd {
    pub(super) metadata: ObjectMeta,
    pub(super) definition: Option<Definition>,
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
    accepted_names: NamesJson,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NamesJson {
    kind: String,
    plural: String,
}

impl From<CrdJson> for Crd {
    fn from(crd: CrdJson) -> Self {
        let MetadataJson { name, uid, generation, resource_version } = crd.metadata;
        let accepted = crd.status.accepted_names;
        let definition = serde_json::from_str::<Definition>(crd.spec.get())
            .inspect_err(|error| tracing::warn!(crd = name, "cannot read this CRD, so its kind is not judged: {error}"))
            .ok()
            .filter(|definition| definition.kind == accepted.kind && definition.plural == accepted.plural);
        Self { metadata: ObjectMeta { name, uid, generation, resource_version, ..ObjectMeta::default() }, definition }
    }
}

impl Resource for Crd {
    type DynamicType = ();
    type Scope = ClusterResourceScope;

    fn kind((): &()) -> Cow<'_, str> {
        "CustomResourceDefinition".into()
    }

    fn group((): &()) -> Cow<'_, str> {
        "apiextensions.k8s.io".into()
    }

    fn version((): &()) -> Cow<'_, str> {
        "v1".into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        "customresourcedefinitions".into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

//! Finds a cluster's custom kinds, and its policies.

use anyhow::{Context, Result};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResourceList;
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind, ListParams};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::pages::{self, Pages, in_time};
use crate::cli::installed::Installed;
use crate::cluster::registration::Configuration;
use crate::policy::{RuleInfo, StatusPolicy};
use crate::report::output::{Printer, Problem, Subject};
use crate::schema::{Definition, is_built_in};

pub(super) const OWN_GROUP: &str = "status-guard.dev";

/// A kind, in the version that it is read in.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub(super) subject: Subject,
    pub(super) resource: ApiResource,
    /// The singular, short names and categories.
    pub(super) aliases: Vec<String>,
    pub(super) namespaced: bool,
    pub(super) has_subresource: bool,
}

impl Kind {
    pub(super) fn path(&self, namespace: Option<&str>) -> String {
        <kube::api::DynamicObject as kube::Resource>::url_path(&self.resource, namespace.filter(|_| self.namespaced))
    }
}

#[derive(Deserialize)]
struct Crd<T> {
    spec: T,
}

#[derive(Deserialize)]
struct Naming {
    names: Aliases,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Aliases {
    singular: Option<String>,
    short_names: Vec<String>,
    categories: Vec<String>,
}

pub(super) async fn discover(client: &Client, printer: &mut Printer) -> Result<(Vec<Kind>, Vec<Definition>)> {
    let (mut kinds, mut definitions) = (Vec::new(), Vec::new());
    let path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions".to_owned();
    let mut pages = Pages::new(client, path, ListParams::default());
    loop {
        match pages.next().await {
            Ok(Some(page)) => {
                for crd in &page {
                    let (kind, definition) = read_crd(crd).context("cannot read a CRD")?;
                    kinds.extend(kind);
                    definitions.push(definition);
                }
            }
            Ok(None) => break,
            // A tenant may not read CRDs, but every user may read discovery.
            Err(error) if error.code() == Some(403) => {
                let message = "the CRDs' schemas, which you may not list; every repair is taken to fit";
                printer.skipped(Problem::new(Subject::default(), message));
                kinds = from_discovery(client, printer).await.context("cannot discover the cluster's kinds")?;
                break;
            }
            Err(error) => anyhow::bail!("cannot list the CRDs: {error}"),
        }
    }
    kinds.retain(|kind| !is_built_in(&kind.subject.group));
    kinds.sort_by(|left, right| left.subject.cmp(&right.subject));
    Ok((kinds, definitions))
}

fn read_crd(crd: &RawValue) -> serde_json::Result<(Option<Kind>, Definition)> {
    let definition = serde_json::from_str::<Crd<Definition>>(crd.get())?.spec;
    let names = serde_json::from_str::<Crd<Naming>>(crd.get())?.spec.names;
    // The storage version is the one least likely to need a conversion webhook.
    let version = definition.versions.iter().filter(|version| version.served).min_by_key(|version| !version.storage);
    let kind = version.map(|version| Kind {
        subject: Subject::kind(&definition.group, &definition.kind),
        resource: resource(&definition.group, &version.name, &definition.kind, &definition.plural),
        aliases: names.singular.into_iter().chain(names.short_names).chain(names.categories).collect(),
        namespaced: definition.namespaced,
        has_subresource: version.has_status,
    });
    Ok((kind, definition))
}

fn resource(group: &str, version: &str, kind: &str, plural: &str) -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, kind), plural)
}

async fn from_discovery(client: &Client, printer: &mut Printer) -> Result<Vec<Kind>, pages::Error> {
    let mut kinds: Vec<Kind> = Vec::new();
    for group in in_time(client.list_api_groups()).await?.groups.iter().filter(|group| !is_built_in(&group.name)) {
        // The preferred version comes first, but may lack some of the group's kinds.
        for version in &group.versions {
            match in_time(client.list_api_group_resources(&version.group_version)).await {
                Ok(served) => {
                    let mut found = served_kinds(&group.name, &version.version, &served);
                    found.retain(|kind| kinds.iter().all(|known| known.subject != kind.subject));
                    kinds.extend(found);
                }
                Err(error) => {
                    printer.skipped(Problem::new(Subject::default(), format!("{}: {error}", version.group_version)));
                }
            }
        }
    }
    Ok(kinds)
}

fn served_kinds(group: &str, version: &str, served: &APIResourceList) -> Vec<Kind> {
    // Lists that cannot be watched are computed ones, such as metrics.
    let stored =
        served.resources.iter().filter(|it| !it.name.contains('/') && it.verbs.iter().any(|verb| verb == "watch"));
    let kind = |it: &k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResource| Kind {
        subject: Subject::kind(group, &it.kind),
        resource: resource(group, version, &it.kind, &it.name),
        aliases: it.short_names.iter().chain(&it.categories).flatten().chain([&it.singular_name]).cloned().collect(),
        namespaced: it.namespaced,
        has_subresource: served.resources.iter().any(|other| other.name == format!("{}/status", it.name)),
    };
    stored.map(kind).collect()
}

/// The chart's policies and the cluster's `StatusPolicy` objects, so that an audit judges as the installed webhook does.
pub(super) async fn installed_policies(
    client: &Client,
    kinds: &[Kind],
    catalog: &[RuleInfo],
    printer: &mut Printer,
) -> Vec<StatusPolicy> {
    let from_chart = chart_policies(client, catalog).await;
    let Some(kind) = kinds.iter().find(|kind| kind.subject == Subject::kind(OWN_GROUP, "StatusPolicy")) else {
        // With no sign of a guard, a user who may not look for one has missed nothing.
        return from_chart.unwrap_or_default();
    };
    let mut policies = from_chart.unwrap_or_else(|error| {
        printer.skipped(Problem::new(kind.subject.clone(), format!("the chart's policies were not read: {error:#}")));
        Vec::new()
    });
    let mut pages = Pages::new(client, kind.path(None), ListParams::default());
    while let Some(page) = pages.next().await.unwrap_or_else(|error| {
        printer.skipped(Problem::new(kind.subject.clone(), error.to_string()));
        None
    }) {
        for object in page.iter().filter_map(|raw| serde_json::from_str::<Value>(raw.get()).ok()) {
            match StatusPolicy::from_value(&object, catalog) {
                Ok(policy) => policies.push(policy),
                Err(error) => {
                    let message = format!("{} is invalid: {error}", object["metadata"]["name"]);
                    printer.skipped(Problem::new(kind.subject.clone(), message));
                }
            }
        }
    }
    policies
}

async fn chart_policies(client: &Client, catalog: &[RuleInfo]) -> Result<Vec<StatusPolicy>> {
    let mut policies = Vec::new();
    for guard in Configuration::all(client).await? {
        if let Some(installed) = Installed::of(&guard)? {
            policies.extend(installed.policies(client, catalog).await?);
        }
    }
    Ok(policies)
}

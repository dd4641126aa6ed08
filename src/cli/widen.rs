//! `widen`: the JSON patch that lets every version of a CRD hold its projection.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::{Api, Client};
use serde_json::{Value, json};

use super::files;
use crate::cluster::connect::ClusterArgs;
use crate::cluster::policies;
use crate::cluster::request::send;
use crate::policy::{PolicySet, Settings, Target};
use crate::report::output::Stdout;
use crate::rules::RuleSet;
use crate::schema::widen::{Room, widen};
use crate::schema::{Definition, Fit};
use crate::status::Location;

pub(super) const EXAMPLES: &str = "\
Examples:
  crd=foreignclusters.core.liqo.io
  kubectl patch crd $crd --type json --patch \"$(status-guard widen $crd)\"
      Widens the CRD in the cluster.
  status-guard widen $crd --crd upstream/crds.yaml > widen.json
      Reads the CRD from a file, for a Kustomize patch.";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The CRD's name, such as foreignclusters.core.liqo.io
    #[arg(value_name = "CRD-NAME")]
    name: String,

    /// Read the CRD from this file or folder, and ask no cluster (repeatable)
    #[arg(long, value_name = "PATH", conflicts_with_all = ["kubeconfig", "context"])]
    crd: Vec<PathBuf>,

    /// A file or folder of policies, besides the profiles and the cluster's (repeatable)
    #[arg(long, value_name = "PATH")]
    policy: Vec<PathBuf>,

    /// The namespace whose policy to follow, where policies differ by namespace
    #[arg(short, long, default_value = "default")]
    namespace: String,

    #[command(flatten)]
    cluster: ClusterArgs,
}

pub(super) async fn run(args: &Args, rules: &RuleSet) -> Result<ExitCode> {
    let (crd, mut known) = if args.crd.is_empty() {
        let client = args.cluster.client().await.context("pass --crd to read the CRD from a file")?;
        (from_cluster(&client, &args.name).await?, policies::list(&client, rules.catalog()).await?)
    } else {
        (from_files(&args.crd, &args.name)?, Vec::new())
    };
    for file in files::list(&args.policy)? {
        known.extend(files::read_policies(&file, rules.catalog())?);
    }
    let patch = patch(&crd, &PolicySet::new(Settings::default(), known), &args.namespace)
        .with_context(|| format!("cannot widen {}", args.name))?;
    let mut out = Stdout::plain();
    out.write(format_args!("{patch:#}\n"));
    out.finish().map(|()| ExitCode::SUCCESS)
}

async fn from_cluster(client: &Client, name: &str) -> Result<Value> {
    // Untyped, so that the patch is made against exactly what is stored.
    let kind = GroupVersionKind::gvk("apiextensions.k8s.io", "v1", "CustomResourceDefinition");
    let crds = Api::<DynamicObject>::all_with(client.clone(), &ApiResource::from_gvk(&kind));
    Ok(serde_json::to_value(send(crds.get(name)).await?)?)
}

fn from_files(paths: &[PathBuf], name: &str) -> Result<Value> {
    for file in files::list(paths)? {
        let documents = files::read(&file)?;
        let is_wanted = |it: &Value| it["kind"] == "CustomResourceDefinition" && it["metadata"]["name"] == name;
        if let Some(item) = files::items(&documents).iter().find(|item| is_wanted(item.value)) {
            return Ok(item.value.clone());
        }
    }
    bail!("the files of --crd hold no CustomResourceDefinition named {name}")
}

fn patch(crd: &Value, policies: &PolicySet, namespace: &str) -> Result<Value> {
    let definition = Definition::from_crd(crd)?;
    let namespace = if definition.namespaced { namespace } else { "" };
    let target_of = |version: &str| {
        let policy = policies.resolve(&Target { group: &definition.group, kind: &definition.kind, version, namespace });
        let target = policy.project_to.clone()?;
        Some((if policy.is_source_list(&target) { Room::ForReady } else { Room::ForCopies }, target))
    };
    let targets: Vec<_> = definition.versions.iter().map(|version| target_of(&version.name)).collect();
    if targets.iter().all(Option::is_none) {
        bail!("no profile or policy sets conditions.projectTo for it; pass yours with --policy");
    }

    let mut widened = crd.clone();
    let mut operations = Vec::new();
    for (index, (version, own)) in definition.versions.iter().zip(&targets).enumerate() {
        let place = format!("/spec/versions/{index}");
        let Some(schema) = widened.pointer_mut(&format!("{place}/schema/openAPIV3Schema")) else { continue };
        let before = schema.clone();
        // The storage version holds what was written in any version.
        for (room, target) in targets.iter().filter(|it| version.storage || *it == own).flatten() {
            widen(schema, target, *room);
        }
        if *schema != before {
            // The paths are by index, so fail plainly if the versions have moved since.
            operations.push(json!({"op": "test", "path": format!("{place}/name"), "value": version.name}));
        }
    }
    for (version, (_, target)) in
        definition.versions.iter().zip(&targets).filter_map(|(it, own)| Some((it, own.as_ref()?)))
    {
        check_room(&Definition::from_crd(&widened)?, &version.name, target)?;
    }
    operations.extend(json_patch::diff(crd, &widened).iter().map(|operation| json!(operation)));
    Ok(operations.into())
}

fn check_room(definition: &Definition, version: &str, target: &Location) -> Result<()> {
    let ready = json!({"type": "Ready", "status": "True"});
    let entry = definition.schema(version).ok_or_else(|| anyhow!("it has no version {version}"))?.at(target).entry();
    match ["type", "status"].iter().map(|field| entry.field(field).fit(&ready[field])).max() {
        Some(Fit::Unsure) => bail!(
            "in {version}, x-kubernetes-validations or another keyword that the guard does not evaluate is on or \
             above {target}, so it would add nothing there"
        ),
        Some(Fit::Pruned | Fit::Refused) => {
            bail!("in {version}, {target} holds something other than conditions; project to another path")
        }
        Some(Fit::Stored) | None => Ok(()),
    }
}

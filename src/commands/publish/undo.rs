//! `publish --undo`. Each step works from what is in the cluster, so it can be cut off and run again.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use kube::ResourceExt;
use kube::api::{DeleteParams, ListParams, Patch};
use serde_json::{Value, json};

use super::plan::{NAME_PREFIX, name_for, role_kinds};
use crate::client::kinds::Kind;
use crate::client::raw::RawObject;
use crate::client::request::{MANAGER, RequestError, as_manager, ignore_conflict, send, set_fields};
use crate::commands::installed::Cluster;
use crate::engine::widen::{self, Usage};
use crate::model::schema::Crd;
use crate::model::status::Object;
use crate::model::text::{counted, printable};
use crate::policy::{OWN_GROUP, StatusPolicy, Target};
use crate::report::output::Stdout;

/// How long the API server and the guard may take to notice the restored CRD.
const PATIENCE: Duration = Duration::from_mins(1);
const PAUSE: Duration = Duration::from_secs(1);

struct Undo<'a> {
    cluster: &'a Cluster,
    is_dry_run: bool,
    out: Stdout,
    has_found_something: bool,
}

/// `are_named` says that the user named the kinds, and so vouches that the guard has derived for them.
pub(super) async fn run(cluster: &Cluster, kinds: &[&Kind], are_named: bool, is_dry_run: bool) -> Result<ExitCode> {
    let kinds: Vec<_> =
        kinds.iter().copied().filter(|kind| kind.id.group != OWN_GROUP && kind.has_subresource).collect();
    let mut undo = Undo { cluster, is_dry_run, out: Stdout::default(), has_found_something: false };
    undo.stop_deriving(&kinds, are_named).await?;
    let mut failures = Vec::new();
    for kind in kinds {
        let result = undo.kind(kind, are_named).await;
        failures.extend(result.err().map(|error| format!("{}: {error:#}", kind.id.qualified_kind())));
    }
    if !undo.has_found_something && failures.is_empty() {
        undo.out.write("Nothing that status-guard added is left.\n");
    }
    undo.out.finish()?;
    ensure!(failures.is_empty(), "cannot undo {}", failures.join("; "));
    Ok(ExitCode::SUCCESS)
}

impl Undo<'_> {
    /// Says what is done, and whether really to do it.
    fn step(&mut self, what: &str) -> bool {
        self.out.write(format_args!("{}{}\n", printable(what), if self.is_dry_run { " (dry run)" } else { "" }));
        self.out.flush();
        self.has_found_something = true;
        !self.is_dry_run
    }

    async fn stop_deriving(&mut self, kinds: &[&Kind], are_named: bool) -> Result<()> {
        let (cluster, policies) = (self.cluster, self.cluster.engine.policies());
        let covers = |policy: &StatusPolicy, kind: &Kind| policy.covers_kind(&kind.id.group, &kind.id.kind);
        let deriving = policies.set.policies().iter().filter(|it| it.derives_something());
        let deriving: Vec<_> =
            deriving.filter(|policy| !are_named || kinds.iter().any(|kind| covers(policy, kind))).collect();
        let api = Kind::policies().api(&cluster.client, None);
        for policy in &deriving {
            let (name, is_undone) = (printable(policy.name()), |kind: &Kind| kinds.iter().any(|it| it.id == kind.id));
            if let Some(other) = cluster
                .kinds
                .iter()
                .find(|it| it.id.group != OWN_GROUP && it.has_subresource && covers(policy, it) && !is_undone(it))
            {
                bail!(
                    "the policy {name} also derives for {}; narrow its match, or undo that kind too",
                    other.id.qualified_kind()
                );
            }
            let is_stored = send(api.get_opt(policy.name())).await?.is_some();
            ensure!(is_stored, "the chart's policy {name} still derives; take that out of the chart's values first");
        }
        for name in deriving.iter().map(|policy| policy.name()) {
            if name.starts_with(NAME_PREFIX) {
                // Its kind may be gone already.
                self.delete(name).await?;
            } else if self.step(&format!("Taking publish, projectTo and deprecation out of StatusPolicy {name}")) {
                let spec = json!({"publish": null, "alwaysDerive": null, "deprecation": null, "conditions": {"projectTo": null}});
                send(api.patch(name, &as_manager(), &Patch::Merge(json!({"spec": spec})))).await?;
            }
        }
        Ok(())
    }

    /// Deletes what `publish` made under this name. The policy goes last, so that a run that is cut off finds it again.
    async fn delete(&mut self, name: &str) -> Result<()> {
        let [role, binding] = role_kinds();
        for kind in [binding, role, Kind::policies()] {
            let api = kind.api(&self.cluster.client, None);
            let exists = send(api.get_opt(name)).await?.is_some();
            if exists && self.step(&format!("Deleting {} {name}", kind.id.kind)) {
                unless_gone(send(api.delete(name, &DeleteParams::default())).await)?;
            }
        }
        Ok(())
    }

    async fn kind(&mut self, kind: &Kind, is_named: bool) -> Result<()> {
        let (cluster, policies) = (self.cluster, self.cluster.engine.policies());
        let manifest = cluster.read_crd(kind).await?;
        let is_known =
            is_named || widen::has_traces(&manifest) || policies.set.derives_for_some(&kind.id.group, &kind.id.kind);
        if is_known && !self.is_dry_run {
            self.delete(&name_for(kind)).await?;
        }
        let policy = policies.set.resolve(&Target::kind(&kind.id.group, &kind.resource.version, &kind.id.kind, ""));
        let mut usage = Usage::default();
        let look = |json: &str| serde_json::from_str(json).iter().for_each(|object| usage.add(object, &policy));
        kind.pages(&cluster.client, None, ListParams::default())
            .for_each(look)
            .await
            .context("cannot list its objects")?;
        let restored = if is_known { widen::restore(&manifest, &policy, &usage) } else { manifest.clone() };
        let crd = Crd::from_crd(&restored).map_err(anyhow::Error::msg)?;

        // The objects go first: a restored CRD may refuse each write that hands our Ready back.
        let count = self.clean(kind, &crd, is_known).await?;
        if count > 0 {
            self.step(&format!(
                "Removing derived fields from {} of {}",
                counted(count, "object"),
                kind.id.qualified_kind()
            ));
        }
        let is_restored = restored != manifest && self.step(&format!("Restoring the CRD {}", crd.name()));
        if is_restored {
            let versions = vec![("/spec/versions".to_owned(), restored["spec"]["versions"].clone())];
            let patch = set_fields(manifest["metadata"]["resourceVersion"].as_str(), versions)?;
            send(Kind::crds().api(&cluster.client, None).patch(&crd.name(), &as_manager(), &patch)).await?;
        }
        // Defaults and a running guard go on adding fields for a moment.
        let (started, mut is_clean) = (Instant::now(), self.is_dry_run || (count == 0 && !is_restored));
        while !is_clean {
            tokio::time::sleep(PAUSE).await;
            is_clean = self.clean(kind, &crd, is_known).await? == 0;
            ensure!(
                is_clean || started.elapsed() < PATIENCE,
                "something keeps adding the fields; is a policy in a file of the guard's?"
            );
        }
        Ok(())
    }

    /// Gives the number of objects that had something of the guard's.
    async fn clean(&self, kind: &Kind, crd: &Crd, is_known: bool) -> Result<usize> {
        let (mut pages, mut count) = (kind.pages(&self.cluster.client, None, ListParams::default()), 0);
        while let Some(page) = pages.next().await? {
            for stored in &page {
                let Ok(object) = serde_json::from_str::<Object<'_>>(&stored.json) else { continue };
                let policy = self.cluster.engine.review(&object, &object, Timestamp::now()).policy;
                let status = widen::without_derived(&object, crd, &policy, is_known);
                if object.readable_status().is_some_and(|it| *it != status) {
                    count += 1;
                    if !self.is_dry_run {
                        self.write(kind, stored, &object, status).await?;
                    }
                }
            }
        }
        Ok(count)
    }

    /// A conflict is no failure, since the next pass reads the object again.
    async fn write(&self, kind: &Kind, stored: &RawObject, object: &Object<'_>, status: Value) -> Result<()> {
        let api = kind.api(&self.cluster.client, stored.namespace().as_deref());
        let patch = set_fields(Some(&object.resource_version), vec![("/status".to_owned(), status)])?;
        let written = match send(api.patch_status(&object.name, &as_manager(), &patch)).await {
            Err(error) if matches!(error.code(), Some(404 | 409)) => return Ok(()),
            written => written.with_context(|| format!("cannot patch {}", printable(&object.name)))?,
        };
        // Whoever shortens an atomic list comes to own it, and a controller that applies it would meet a conflict.
        let after: Value = serde_json::from_str(&written.json)?;
        let is_ours = |it: &Value| it["manager"] == MANAGER;
        let mut before: Vec<Value> =
            object.managed_fields().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        before.retain(|it| !is_ours(it));
        if after["metadata"]["managedFields"].as_array().is_some_and(|all| all.iter().any(is_ours))
            && !before.is_empty()
        {
            let patch = set_fields(
                written.resource_version().as_deref(),
                vec![("/metadata/managedFields".to_owned(), before.into())],
            )?;
            ignore_conflict(api.patch(&object.name, &as_manager(), &patch)).await?;
        }
        Ok(())
    }
}

fn unless_gone<T>(result: Result<T, RequestError>) -> Result<Option<T>, RequestError> {
    match result {
        Err(error) if error.code() == Some(404) => Ok(None),
        result => result.map(Some),
    }
}

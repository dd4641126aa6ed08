//! Which objects to wait for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::client::kinds::{self, Kind};
use crate::commands::installed::Cluster;
use crate::files::{self, FileError};
use crate::model::document::Item;
use crate::model::schema::is_built_in;
use crate::model::status::ObjectRef;
use crate::model::text::printable;
use crate::policy::OWN_GROUP;
use crate::report::output::note;

#[derive(Debug, clap::Args)]
pub(super) struct ScopeArgs {
    /// Kinds as kubectl names them, or objects, which need not exist yet [default: every custom kind]
    #[arg(value_name = "KIND[/NAME]", value_delimiter = ',')]
    targets: Vec<String>,

    /// A file or folder of manifests, or - for standard input (repeatable)
    #[arg(short, long, value_name = "PATH")]
    filename: Vec<PathBuf>,

    /// The namespace, also of manifests that name none [default: the context's]
    #[arg(short, long)]
    namespace: Option<String>,

    /// Every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,

    /// Only objects with these labels, such as tier=web
    #[arg(short = 'l', long, conflicts_with = "filename")]
    selector: Option<String>,

    /// Leave out this kind (repeatable)
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    exclude: Vec<String>,
}

/// What one watch follows.
pub(super) struct WatchScope {
    pub(super) kind: Kind,
    /// `None` for every namespace, or for a kind that has none.
    pub(super) namespace: Option<String>,
    pub(super) selector: Option<String>,
    /// These must come to exist.
    pub(super) names: BTreeSet<String>,
    /// Objects that are not named count too.
    pub(super) is_whole_kind: bool,
}

impl ScopeArgs {
    /// The objects in the manifests. One that names no namespace has an empty one.
    pub(super) fn read_files(&self) -> Result<Vec<ObjectRef>> {
        let mut objects = Vec::new();
        for path in &self.filename {
            let before = objects.len();
            for file in files::list_one(path)? {
                let is_named = file == *path;
                let take = |item: &Item<'_>| identify(item, &file, is_named).map(|object| objects.push(object));
                for skipped in files::for_each_item(&file, is_named, take)? {
                    note(&format!("skipped: {skipped}"));
                }
            }
            // In a pipe, that is all we see of a command that failed.
            ensure!(objects.len() > before, FileError::new(path, None, "there is no object in it"));
        }
        Ok(objects)
    }

    pub(super) async fn resolve(&self, manifests: Vec<ObjectRef>, cluster: &Cluster) -> Result<Vec<WatchScope>> {
        let mut selection = Resolver { args: self, cluster, scopes: BTreeMap::new(), built_in: BTreeSet::new() };
        for word in &self.targets {
            selection.add_word(word).await?;
        }
        for object in &manifests {
            selection.add_manifest(object)?;
        }
        if self.targets.is_empty() && self.filename.is_empty() {
            let is_wanted = |kind: &&Kind| kind.id.group != OWN_GROUP && (kind.namespaced || self.all_namespaces);
            ensure!(cluster.kinds.iter().any(|kind| is_wanted(&kind)), "the cluster has no custom resources");
            for kind in cluster.kinds.iter().filter(is_wanted) {
                selection.add(kind, "", None)?;
            }
        }

        let Resolver { mut scopes, built_in, .. } = selection;
        // One list of exclusions may serve several clusters, so a kind that this one lacks is no error.
        for kind in self.exclude.iter().filter_map(|name| kinds::resolve(&[name], &cluster.kinds).ok()).flatten() {
            scopes.retain(|(id, _), _| *id != kind.id);
        }
        if !built_in.is_empty() {
            let kinds = built_in.into_iter().collect::<Vec<_>>().join(", ");
            note(&format!("Built-in kinds are left to Helm or kubectl: {}.", printable(&kinds)));
        }
        Ok(scopes.into_values().collect())
    }
}

fn identify(item: &Item<'_>, file: &Path, is_named: bool) -> Result<ObjectRef, FileError> {
    let text = |pointer| item.value.pointer(pointer).and_then(|it| it.as_str()).unwrap_or_default();
    let error = |cause| FileError::new(file, Some(item.line()), cause);
    let (group, kind) = (text("/apiVersion").rsplit_once('/').unwrap_or_default().0, text("/kind"));
    let (name, namespace) = (text("/metadata/name").to_owned(), text("/metadata/namespace").to_owned());
    if kind.is_empty() || text("/apiVersion").is_empty() || group == "kustomize.config.k8s.io" {
        Err(error("not an object that a cluster stores").skipped_if(!is_named))
    } else if name.is_empty() && !is_built_in(group) {
        Err(error("an object needs a metadata.name to be waited for"))
    } else {
        Ok(ObjectRef { namespace, name, ..ObjectRef::kind(group, kind) })
    }
}

struct Resolver<'a> {
    args: &'a ScopeArgs,
    cluster: &'a Cluster,
    scopes: BTreeMap<(ObjectRef, Option<String>), WatchScope>,
    built_in: BTreeSet<String>,
}

impl Resolver<'_> {
    async fn add_word(&mut self, word: &str) -> Result<()> {
        let (cluster, (kind, name)) =
            (self.cluster, word.split_once('/').map_or((word, None), |it| (it.0, Some(it.1))));
        if kinds::resolve(&[kind], &cluster.kinds).is_err()
            && let Some(built_in) = kinds::built_in(&cluster.client, kind).await
        {
            self.built_in.insert(built_in.id.kind);
        } else if name.is_some() {
            ensure!(self.args.selector.is_none(), "-l chooses among a kind's objects, so it cannot go with KIND/NAME");
            let kind = kinds::resolve_one(kind, &cluster.kinds)?;
            ensure!(!(kind.namespaced && self.args.all_namespaces), "KIND/NAME needs one namespace, and not -A");
            self.add(kind, "", name)?;
        } else {
            for kind in kinds::resolve(&[kind], &cluster.kinds).context("name a KIND, or one object as KIND/NAME")? {
                self.add(kind, "", None)?;
            }
        }
        Ok(())
    }

    fn add_manifest(&mut self, object: &ObjectRef) -> Result<()> {
        let id = ObjectRef::kind(&object.group, &object.kind);
        let is_excluded =
            |name: &String| [&id.kind, &id.qualified_kind()].iter().any(|it| it.eq_ignore_ascii_case(name));
        if is_built_in(&id.group) {
            self.built_in.insert(id.kind);
        } else if let Some(kind) = self.cluster.kind(&id) {
            self.add(kind, &object.namespace, Some(&object.name))?;
        } else if !self.args.exclude.iter().any(is_excluded) {
            bail!("the cluster has no CRD for {}", printable(&id.qualified_kind()));
        }
        Ok(())
    }

    /// `namespace` is the one that a manifest names, if any. With no `name`, the whole kind is added.
    fn add(&mut self, kind: &Kind, namespace: &str, name: Option<&str>) -> Result<()> {
        let choices =
            [namespace, self.args.namespace.as_deref().unwrap_or_default(), self.cluster.client.default_namespace()];
        let is_everywhere = !kind.namespaced || (self.args.all_namespaces && name.is_none());
        let namespace = choices.into_iter().find(|it| !it.is_empty()).filter(|_| !is_everywhere);
        name.into_iter().chain(namespace).try_for_each(kinds::check_name)?;
        let namespace = namespace.map(str::to_owned);
        let scope = self.scopes.entry((kind.id.clone(), namespace.clone())).or_insert_with(|| WatchScope {
            kind: kind.clone(),
            namespace,
            selector: self.args.selector.clone(),
            names: BTreeSet::new(),
            is_whole_kind: false,
        });
        scope.is_whole_kind |= name.is_none();
        scope.names.extend(name.map(str::to_owned));
        Ok(())
    }
}

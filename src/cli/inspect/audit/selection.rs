//! Which objects an audit is about.

use anyhow::{Result, bail};
use k8s_openapi::api::core::v1::Namespace;
use kube::api::ListParams;
use kube::{Api, Client};

use super::Args;
use super::kinds::{Kind, OWN_GROUP};
use super::pages::in_time;
use crate::cli::inspect::kind_name::{names_kind, suggestion};
use crate::report::output::printable;

#[derive(Default)]
pub(super) struct Selection {
    pub(super) kinds: Vec<Kind>,
    /// Whether the user named the kinds, so that one which cannot be read is an error.
    pub(super) is_named: bool,
    pub(super) name: Option<String>,
    pub(super) namespace: Option<String>,
    labels: Option<String>,
}

impl Selection {
    pub(super) fn new(args: &Args, mut kinds: Vec<Kind>) -> Result<Self> {
        let (words, name) = match &args.targets[..] {
            [target] if let Some((kind, name)) = target.split_once('/') => (vec![kind], Some(name.to_owned())),
            targets if targets.iter().any(|it| it.contains('/')) => bail!("name either kinds, or one KIND/NAME"),
            targets => (targets.iter().map(String::as_str).collect(), None),
        };
        let namespace = args.namespace.clone().filter(|namespace| !namespace.is_empty());
        let is_name = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphanumeric())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
        };
        if let Some(text) = name.iter().chain(&namespace).find(|text| !is_name(text)) {
            bail!("`{}` is not a Kubernetes name", printable(text));
        }
        if let Some(word) = words.iter().find(|word| !kinds.iter().any(|kind| is_called(kind, word))) {
            let hint = suggestion(word, kinds.iter().map(|kind| kind.resource.plural.as_str()));
            bail!("the cluster has no custom resource called `{}`{hint} (one object is KIND/NAME)", printable(word));
        }
        if words.is_empty() {
            kinds.retain(|kind| kind.subject.group != OWN_GROUP && (kind.namespaced || namespace.is_none()));
        } else {
            kinds.retain(|kind| words.iter().any(|word| is_called(kind, word)));
        }
        Ok(Self { kinds, is_named: !words.is_empty(), name, namespace, labels: args.selector.clone() })
    }

    /// A list in a misspelt namespace is just empty, and would pass as clean.
    pub(super) async fn check_namespace(&self, client: &Client) -> Result<()> {
        let Some(namespace) = &self.namespace else { return Ok(()) };
        match in_time(Api::<Namespace>::all(client.clone()).get_metadata(namespace)).await {
            Err(error) if error.code() == Some(404) => bail!("the cluster has no namespace `{namespace}`"),
            _ => Ok(()),
        }
    }

    pub(super) fn path(&self, kind: &Kind) -> String {
        kind.path(self.namespace.as_deref())
    }

    pub(super) fn list_params(&self) -> ListParams {
        let field_selector = self.name.as_ref().map(|name| format!("metadata.name={name}"));
        ListParams { label_selector: self.labels.clone(), field_selector, ..ListParams::default() }
    }
}

fn is_called(kind: &Kind, word: &str) -> bool {
    let resource = &kind.resource;
    let names = || [&resource.kind, &resource.plural].into_iter().chain(&kind.aliases).map(String::as_str);
    let versioned = format!("{}.{}", resource.version, resource.group);
    names_kind(word, names(), &resource.group) || names_kind(word, names(), &versioned)
}

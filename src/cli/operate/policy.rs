//! `policy`: the policy in force for a kind, and where each value comes from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use kube::Client;
use serde_json::{Value, json};

use crate::cli::files;
use crate::cli::installed::Installed;
use crate::cluster::connect::ClusterArgs;
use crate::cluster::registration::{Configuration, Selection};
use crate::cluster::{definitions, policies};
use crate::policy::{Mode, Origin, PolicySet, RuleInfo, Settings, Target};
use crate::report::output::{self, FailOn, OutputArgs, Printer, Stdout, Table, cell};
use crate::rules::RuleSet;
use crate::schema::Definition;

pub(crate) const EXAMPLES: &str = "\
Examples:
  status-guard policy certificates.cert-manager.io -n prod
      What the installed guard applies: its values, its policies and the cluster's StatusPolicy objects.
  status-guard policy Widget.example.test --policy policies/ --strict
      What `serve` would apply with these flags. No cluster is asked.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Kind.group; with a cluster, also a plural, and the group may be left out
    kind: String,

    /// The objects' namespace
    #[arg(short, long, default_value = "default")]
    namespace: String,

    /// The API version, without the group [default: the storage version, or v1 with no cluster]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,

    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    /// The name of the webhook configurations [default: those of the only status-guard in the cluster]
    #[arg(long, value_name = "NAME")]
    configuration: Option<String>,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten, next_help_heading = "Without a cluster")]
    offline: Option<OfflineArgs>,
}

#[derive(Debug, clap::Args)]
#[group(conflicts_with_all = ["configuration", "kubeconfig", "context"])]
struct OfflineArgs {
    /// Ask no cluster. Each of the flags below implies this
    #[arg(long)]
    local: bool,

    /// A file or folder of policies (repeatable)
    #[arg(long, value_name = "PATH")]
    policy: Vec<PathBuf>,

    /// As for `serve`
    #[arg(long)]
    mode: Option<Mode>,

    /// As for `serve`
    #[arg(long)]
    strict: bool,

    /// As for `serve`
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

struct Answer {
    /// What was asked about, and what the answer rests on.
    notes: Vec<String>,
    origins: Vec<Origin>,
}

pub(super) async fn run(args: &Args, rules: &RuleSet) -> Result<ExitCode> {
    let answer = if let Some(offline) = &args.offline {
        from_flags(args, offline, rules.catalog())?
    } else {
        let client = args.cluster.client().await.context("pass --local to go without a cluster")?;
        from_cluster(args, &client, rules.catalog()).await?
    };
    print(&answer, args.output)
}

fn from_flags(args: &Args, offline: &OfflineArgs, catalog: &[RuleInfo]) -> Result<Answer> {
    let parts = args.kind.split_once('.').filter(|(kind, _)| kind.starts_with(char::is_uppercase));
    let (kind, group) =
        parts.context("with no cluster to look it up in, write the kind as Kind.group, like Widget.example.test")?;
    let mut policies = Vec::new();
    for file in files::list(&offline.policy)? {
        policies.extend(files::read_policies(&file, catalog)?);
    }
    let settings =
        Settings { mode: offline.mode.unwrap_or_default(), strict: offline.strict, dry_run: offline.dry_run };
    let target =
        Target { group, kind, version: args.api_version.as_deref().unwrap_or("v1"), namespace: &args.namespace };
    Ok(explain(
        &PolicySet::new(settings, policies),
        &target,
        catalog,
        vec!["From flags and files; no cluster was asked.".into()],
    ))
}

async fn from_cluster(args: &Args, client: &Client, catalog: &[RuleInfo]) -> Result<Answer> {
    let definition = find_kind(client, &args.kind).await?;
    let wanted = args.api_version.as_ref();
    let version = definition.versions.iter().find(|it| wanted.map_or(it.storage, |wanted| *wanted == it.name));
    let version = version.with_context(|| format!("{} has no such version", definition.kind))?;

    let guard = Configuration::find(client, args.configuration.as_deref()).await?;
    let installed = guard.as_ref().map(Installed::of).transpose()?.flatten();
    let mut notes = Vec::new();
    let (settings, mut policies) = if let Some((guard, installed)) = guard.as_ref().zip(installed) {
        notes.push(format!("From the guard {} and the cluster's policies.", guard.name));
        if !Selection::default().pick(&definition).is_some_and(|resource| guard.resources().contains(&resource)) {
            notes.push("The guard's rules do not list this kind, so none of this applies now.".into());
        }
        (installed.settings(), installed.policies(client, catalog).await?)
    } else {
        notes.push("From the cluster's policies and the default flags: no guard from the chart was found.".into());
        Default::default()
    };
    policies.extend(policies::list(client, catalog).await?);
    let namespace = if definition.namespaced { &args.namespace } else { "" };
    let target = Target { group: &definition.group, kind: &definition.kind, version: &version.name, namespace };
    Ok(explain(&PolicySet::new(settings, policies), &target, catalog, notes))
}

async fn find_kind(client: &Client, text: &str) -> Result<Definition> {
    let (name, group) = text.split_once('.').map_or((text, None), |(name, group)| (name, Some(group)));
    let is_named = |it: &Definition| {
        [&it.kind, &it.plural].iter().any(|own| own.eq_ignore_ascii_case(name))
            && group.is_none_or(|group| group == it.group)
    };
    match <[_; 1]>::try_from(definitions::list(client, is_named).await?) {
        Ok([definition]) => Ok(definition),
        Err(none) if none.is_empty() => {
            bail!("the cluster has no CRD for {text}; `kubectl get crds` lists those it has")
        }
        Err(several) => {
            let names: Vec<_> = several.iter().map(|it| format!("{}.{}", it.kind, it.group)).collect();
            bail!("{text} could be {}", names.join(" or "))
        }
    }
}

fn explain(policies: &PolicySet, target: &Target<'_>, catalog: &[RuleInfo], mut notes: Vec<String>) -> Answer {
    let Target { group, version, kind, namespace } = target;
    let place = if namespace.is_empty() { String::new() } else { format!(" in the namespace {namespace}") };
    notes.insert(0, format!("{kind} of {group}/{version}{place}."));
    Answer { notes, origins: policies.explain(target, catalog) }
}

fn print(answer: &Answer, format: Format) -> Result<ExitCode> {
    if let Format::Json = format {
        let fields = answer.origins.iter().map(|it| (&it.field, json!({"value": it.value, "source": it.source})));
        let mut out = Stdout::plain();
        out.write(format_args!("{:#}\n", json!({"notes": answer.notes, "fields": fields.collect::<BTreeMap<_, _>>()})));
        return out.finish().map(|()| ExitCode::SUCCESS);
    }
    let mut table = Table::new(&["FIELD", "FROM", "VALUE"]);
    for Origin { field, value, source } in &answer.origins {
        table.row([cell(field), cell(source), value.as_str().map_or_else(|| cell(value), cell)]);
    }
    let mut printer = Printer::new(OutputArgs { output: output::Format::default(), fail_on: FailOn::Warn });
    printer.paragraph(&answer.notes.join(" "), 0);
    printer.gap();
    printer.table(table);
    printer.finish(&Value::Null)
}

//! `audit`: judges a live cluster, read-only.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::audit::{Audit, Selection};
use crate::cluster::connect::ClusterArgs;
use crate::cluster::installed::Cluster;
use crate::files::JudgeArgs;
use crate::output::{OutputArgs, Printer, parse_duration};
use crate::rules::RuleSet;

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard audit                         # every custom resource
  status-guard audit widgets -n shop -l tier=web
  status-guard audit widget/cart -n shop     # why does my wait hang, or pass early?
  status-guard audit --watch 1m              # who writes the most, and why?

Exit code: 0 when clean, 1 with findings, 2 on an error.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Kinds as kubectl names them, or one KIND/NAME to also learn what waiting for it does [default: every kind]
    #[arg(value_name = "KIND[/NAME]", value_delimiter = ',')]
    targets: Vec<String>,

    /// Only this namespace [default: every namespace]
    #[arg(short, long)]
    namespace: Option<String>,

    /// Every namespace, which is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,

    /// Only objects with these labels, such as tier=web
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Watch for this long, such as 30s or 5m, and also judge and rank the writes; Ctrl-C ends it early
    #[arg(short, long, value_name = "DURATION", value_parser = parse_duration)]
    watch: Option<Duration>,

    /// Leave out this rule's findings (repeatable)
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Show every row of each table, not only the first ten
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) async fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let ignored = args.ignore.iter().map(|name| rules.find(name).map(|rule| rule.name)).collect::<Result<_, _>>();
    let ignored = ignored.map_err(anyhow::Error::msg)?;
    let cluster = Cluster::load(args.cluster.client().await?, rules, &args.judge, None).await?;
    let selection = Selection::new(&args.targets, args.namespace.clone(), args.selector.clone(), &cluster).await?;
    let audit = Audit { cluster, selection, ignored, max_rows: if args.all { usize::MAX } else { 10 } };
    audit.run(args.watch, Printer::new(args.output, &audit.cluster.engine.rules)).await
}

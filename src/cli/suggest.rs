//! `suggest`: writes policies from what a cluster's objects and writes show.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::audit::{Audit, Selection};
use crate::cluster::connect::ClusterArgs;
use crate::cluster::installed::Cluster;
use crate::files::JudgeArgs;
use crate::output::parse_duration;
use crate::rules::RuleSet;

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard suggest --watch 1m > policies.yaml    # read it, then: kubectl apply -f policies.yaml
  status-guard suggest buckets kafkaclusters";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Kinds as kubectl names them [default: every kind]
    #[arg(value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<String>,

    /// Learn only from this namespace; the policies still match every namespace
    #[arg(short, long)]
    namespace: Option<String>,

    /// Watch for this long, such as 1m, to find what makes write loops; Ctrl-C ends it early
    #[arg(short, long, value_name = "DURATION", value_parser = parse_duration)]
    watch: Option<Duration>,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten)]
    judge: JudgeArgs,
}

pub(super) async fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let cluster = Cluster::load(args.cluster.client().await?, rules, &args.judge, None).await?;
    let selection = Selection::new(&args.kinds, args.namespace.clone(), None, &cluster).await?;
    crate::suggest::run(&Audit { cluster, selection, ignored: Vec::new(), max_rows: 0 }, args.watch).await
}

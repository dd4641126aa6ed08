//! `check`: judges objects and writes in files.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::check::{self, CheckInput};
use crate::files::{self, JudgeArgs};
use crate::output::{OutputArgs, Printer};
use crate::policy::Settings;
use crate::rules::RuleSet;

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard check widget.yaml
  kubectl get widgets -A -o yaml | status-guard check -
  status-guard check --old before.yaml after.yaml --crd config/crd
  status-guard check --schemas config/crd
  status-guard check testdata/ --strict -o junit > status.xml

Exit code: 0 when clean, 1 with findings, 2 on an error.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// YAML, JSON or JSON Lines files of up to 64 MiB, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The stored objects: judge each object in FILE as a write over the one of the same name here
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,

    /// Judge the CRDs in FILE: whether kubectl wait, Helm and Flux can wait for their objects
    #[arg(long, conflicts_with = "old")]
    schemas: bool,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let paths = args.files.iter().chain(&args.old).chain(&args.judge.policy).chain(&args.judge.crd);
    if paths.filter(|path| files::is_standard_input(path)).count() > 1 {
        bail!("standard input (-) can be read only once");
    }
    let engine = args.judge.engine(rules, Settings::default())?;
    let (old, has_crds) = (args.old.as_deref(), !args.judge.crd.is_empty());
    let input = CheckInput { paths: &args.files, old, has_crds, schemas: args.schemas };
    check::run(&input, &engine, Printer::new(args.output, &engine.rules))
}

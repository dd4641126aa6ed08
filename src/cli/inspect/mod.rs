//! Commands that judge files and clusters, and print findings.

mod audit;
mod check;
mod explain;
mod judge;
mod kind_name;
mod report;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use crate::report::output::Stdout;
use crate::rules::RuleSet;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Judge the custom resources of a live cluster, read-only and with nothing installed
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::Args),

    /// Judge objects, lists and admission reviews in files, with no cluster
    #[command(after_help = check::EXAMPLES)]
    Check(check::Args),

    /// Show what the installed webhook has found, and whether each kind is safe to enforce
    #[command(after_help = report::EXAMPLES)]
    Report(report::Args),

    /// List the rules, or print one rule's page
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Args),

    /// Print a script that completes commands and flags in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        #[arg(value_enum, ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(status-guard completions bash)
  status-guard completions zsh > \"${fpath[1]}/_status-guard\"
  status-guard completions fish > ~/.config/fish/completions/status-guard.fish";

impl Command {
    pub(crate) async fn run(self, rules: Arc<RuleSet>) -> Result<ExitCode> {
        match self {
            Self::Audit(args) => audit::run(&args, rules).await,
            Self::Check(args) => check::run(&args, rules),
            Self::Report(args) => report::run(&args, rules).await,
            Self::Explain(args) => explain::run(&args, &rules),
            Self::Completions { shell } => completions(shell),
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::command(), "status-guard", &mut script);
    let mut out = Stdout::plain();
    out.write(String::from_utf8_lossy(&script));
    out.finish().map(|()| ExitCode::SUCCESS)
}

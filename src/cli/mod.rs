//! The command line, for programs that serve the webhook with rules of their own.

mod files;
mod inspect;
mod installed;
mod operate;
mod widen;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::rules::RuleSet;

/// The name under which kubectl finds the binary as a plugin.
const PLUGIN_NAME: &str = "kubectl-status_guard";
const ERROR: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  status-guard audit                  Judge a live cluster, read-only
  status-guard check widget.yaml      Judge objects in files
  status-guard serve --mode enforce   Run the webhook on loopback
  status-guard explain                List the rules";

/// Keeps the status of Kubernetes custom resources trustworthy
#[derive(Debug, Parser)]
#[command(name = "status-guard", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Operate(operate::Command),

    #[command(flatten)]
    Inspect(inspect::Command),

    /// Print the JSON patch that lets every version of a CRD hold its projection
    #[command(after_help = widen::EXAMPLES)]
    Widen(widen::Args),
}

fn command() -> clap::Command {
    Cli::command()
}

/// Runs `status-guard` on this process's arguments, with `rules`, and gives its exit code.
///
/// It starts its own runtime, so call it from a plain `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     status_guard::cli::run(status_guard::RuleSet::built_in())
/// }
/// ```
pub fn run(rules: RuleSet) -> ExitCode {
    let cli = match parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { ExitCode::from(ERROR) } else { ExitCode::SUCCESS };
        }
    };
    execute(cli.command, Arc::new(rules)).unwrap_or_else(|error| {
        // Unlike `eprintln!`, this does not panic on a closed pipe.
        let _ = writeln!(std::io::stderr(), "error: {}", crate::text::one_line(&format!("{error:#}"), 2000));
        ExitCode::from(ERROR)
    })
}

fn parse() -> Result<Cli, clap::Error> {
    let program = std::env::args_os().next().unwrap_or_default();
    let is_plugin = Path::new(&program).file_stem().is_some_and(|name| name == PLUGIN_NAME);
    let command = if is_plugin { command().bin_name("kubectl status-guard") } else { command() };
    Cli::from_arg_matches(&command.try_get_matches()?)
}

fn execute(command: Command, rules: Arc<RuleSet>) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    let result = runtime.block_on(async {
        match command {
            Command::Operate(command) => command.run(rules).await,
            Command::Inspect(command) => command.run(rules).await,
            Command::Widen(args) => widen::run(&args, &rules).await,
        }
    });
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    result
}

//! `doctor`: checks that the guard is at work. It fails open, so nothing else shows when it is broken.

mod checks;
mod diagnosis;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anstyle::AnsiColor;
use anyhow::Result;

use self::checks::{Check, Grade};
use crate::commands::flags::{GuardArgs, parse_duration};
use crate::engine::rules::RuleSet;
use crate::model::text::printable;
use crate::report::output::Stdout;

const PAUSE: Duration = Duration::from_secs(1);

/// Prove that the API server's calls arrive, or say why not
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exits 0 if the guard is at work, 1 if it is not, and 2 if the cluster cannot be asked.

Examples:
  status-guard doctor
  status-guard doctor --wait 2m
      After an install, give the pods time to start.")]
pub(crate) struct Args {
    #[command(flatten)]
    guard: GuardArgs,

    /// Try again for this long while there is a problem
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    wait: Option<Duration>,
}

pub(super) async fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let (client, started) = (args.guard.cluster.client().await?, Instant::now());
    loop {
        let checks = checks::run(&client, args.guard.configuration.as_deref(), &rules).await;
        let is_well = checks.as_ref().is_ok_and(|checks| checks.iter().all(|check| check.grade == Grade::Ok));
        if is_well || args.wait.is_none_or(|wait| started.elapsed() >= wait) {
            return print(&checks?);
        }
        tokio::time::sleep(PAUSE).await;
    }
}

fn print(checks: &[Check]) -> Result<ExitCode> {
    let mut out = Stdout::styled();
    for check in checks {
        let (word, colour) = match check.grade {
            Grade::Ok => ("ok", AnsiColor::Green),
            Grade::Unknown => ("unknown", AnsiColor::Yellow),
            Grade::Problem => ("problem", AnsiColor::Red),
        };
        let style = colour.on_default().bold();
        out.write(format_args!("{style}{word:8}{style:#} {}\n", printable(&check.finding)));
        if let Some(advice) = &check.advice {
            out.write(format_args!("{:8} {}\n", "", printable(advice)));
        }
    }
    out.finish()?;
    Ok(ExitCode::from(match checks.iter().map(|check| check.grade).max() {
        Some(Grade::Problem) => 1,
        Some(Grade::Unknown) => 2,
        Some(Grade::Ok) | None => 0,
    }))
}

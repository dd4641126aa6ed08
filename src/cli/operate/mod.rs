//! Commands that run and look after the webhook.

mod doctor;
mod policy;
mod serve;

use std::process::ExitCode;
use std::sync::Arc;

use crate::rules::RuleSet;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Run the webhook
    #[command(after_help = serve::EXAMPLES)]
    Serve(Box<serve::Args>),

    /// Prove that the API server's calls reach the webhook, or name the likely cause
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Args),

    /// Print the policy in force for a kind, and where each value comes from
    #[command(after_help = policy::EXAMPLES)]
    Policy(policy::Args),
}

impl Command {
    pub(crate) async fn run(self, rules: Arc<RuleSet>) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(args) => serve::run(*args, rules).await,
            Self::Doctor(args) => doctor::run(&args).await,
            Self::Policy(args) => policy::run(&args, &rules).await,
        }
    }
}

//! The whole `status-guard` command with one more rule. Policies, modes, metrics and the promises apply to it as to
//! any other.
//!
//! ```sh
//! cargo run --example custom_rule -- serve --mode enforce
//! ```

use std::process::ExitCode;

use status_guard::{Action, ConditionStatus, Context, Fault, Phase, Rule, RuleInfo, RuleSet};

/// A Database that is Ready must say where it can be reached.
struct ReadyWithoutEndpoint;

impl Rule for ReadyWithoutEndpoint {
    fn info(&self) -> RuleInfo {
        RuleInfo::new("ready-without-endpoint", Action::Deny)
            .page("# ready-without-endpoint\n\nA Database is Ready, but has no `status.endpoint` to connect to.\n")
    }

    fn phase(&self) -> Phase {
        Phase::Judge
    }

    fn check(&self, context: &Context<'_>) -> Vec<Fault> {
        if context.kind() != "Database" || context.status()["endpoint"].is_string() {
            return Vec::new();
        }
        context
            .conditions()
            .filter(|it| it.type_name() == "Ready" && it.status() == Some(ConditionStatus::True))
            .map(|ready| {
                Fault::about(ready, "is True, but status.endpoint is not set; set both in one write")
                    // Used where a policy gives this rule the action Repair.
                    .repair(ready.set("status", "Unknown").and(ready.set("reason", "NoEndpoint")))
            })
            .collect()
    }
}

fn main() -> ExitCode {
    status_guard::cli::run(RuleSet::built_in().with(ReadyWithoutEndpoint))
}

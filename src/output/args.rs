//! The flags that choose a format and an exit code.

use std::time::Duration;

use crate::policy::Action;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    #[value(alias = "text")]
    Table,
    /// One JSON object, with the list `findings`
    Json,
    /// XML for a CI server's test report
    Junit,
    /// SARIF 2.1, for code scanning
    Sarif,
    /// Annotations for a GitHub Actions job
    Github,
    /// A bug report for an operator's maintainers
    #[value(alias = "md")]
    Markdown,
    /// One page with charts, which needs nothing else
    Html,
}

/// The mildest action that fails a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FailOn {
    /// Any finding
    #[default]
    #[value(alias = "any")]
    Warn,
    /// A finding that Enforce repairs or denies
    Repair,
    /// A finding that Enforce denies
    Deny,
    /// No finding
    #[value(alias = "none")]
    Never,
}

impl FailOn {
    pub(super) fn covers(self, action: Action) -> bool {
        match self {
            Self::Warn => true,
            Self::Repair => matches!(action, Action::Repair | Action::Deny),
            Self::Deny => action == Action::Deny,
            Self::Never => false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct OutputArgs {
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", value_enum, ignore_case = true, default_value_t)]
    pub(crate) output: Format,

    /// Which findings make the exit code 1
    #[arg(long, value_name = "ACTION", value_enum, ignore_case = true, default_value_t)]
    pub(crate) fail_on: FailOn,
}

/// A positive duration as kubectl writes one.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse::<jiff::SignedDuration>().ok().filter(jiff::SignedDuration::is_positive);
    duration.map(jiff::SignedDuration::unsigned_abs).ok_or("expected a length with a unit, such as 30s, 5m or 48h")
}

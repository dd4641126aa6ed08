//! The formats, and which findings fail a run.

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

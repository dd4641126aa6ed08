//! Tallies what the webhook finds, keeps the tallies in the cluster, and prints findings for every command.

mod ledger;
pub(crate) mod output;
mod publisher;
mod recording;
mod resource;
pub(crate) mod tally;
mod verdict;

use std::time::Duration;

pub(crate) use recording::{Recording, ServeArgs};
pub(crate) use resource::StatusReport;
pub(crate) use tally::Tally;
pub(crate) use verdict::{Stored, Verdict};

/// A positive duration as kubectl writes one.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = text.parse::<jiff::SignedDuration>().ok().filter(jiff::SignedDuration::is_positive);
    duration
        .map(jiff::SignedDuration::unsigned_abs)
        .ok_or_else(|| "expected a length with a unit, such as 30s or 5m".into())
}

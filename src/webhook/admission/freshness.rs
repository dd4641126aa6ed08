//! Makes sure that a repair was judged by the CRD that the API server has, which may be ahead of our watch.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::time::timeout_at;

use super::definitions::{Definitions, Known};
use crate::cluster::revisions::{Reader, Revision};

/// A check gets a quarter of the request's time, and at most this.
const MAX_CHECK_TIME: Duration = Duration::from_millis(500);
/// An API server that is too busy to answer should get no more questions, and writes should not wait for it.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(5);

pub(super) enum Check {
    Current,
    /// The CRD has changed, and the watch has brought it.
    Changed(Known),
    /// The CRD has changed, and the watch has not brought it.
    Behind(Known),
    Failed(String),
    Skipped,
}

impl Check {
    /// A metric label.
    pub(super) fn result(&self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Changed(_) => "changed",
            Self::Behind(_) => "behind",
            Self::Failed(_) => "failed",
            Self::Skipped => "skipped",
        }
    }

    pub(super) fn problem(&self) -> Option<String> {
        match self {
            Self::Behind(_) => Some("the CRD has changed and our watch is behind, so repairs are withheld".to_owned()),
            Self::Failed(cause) => Some(format!("cannot check the CRD, so repairs follow the last one seen: {cause}")),
            Self::Current | Self::Changed(_) | Self::Skipped => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Freshness {
    last_failure: Mutex<Option<Instant>>,
}

impl Freshness {
    /// `timeout` is how long the API server waits for the whole review.
    pub(super) async fn check(
        &self,
        reader: &Reader,
        definitions: &Definitions,
        known: &Known,
        timeout: Option<Duration>,
    ) -> Check {
        let last_failure = || self.last_failure.lock().unwrap_or_else(PoisonError::into_inner);
        let is_paused = last_failure().is_some_and(|failure| failure.elapsed() < PAUSE_AFTER_FAILURE);
        if is_paused || known.revision.is_none() || known.has_unseen_change() {
            return Check::Skipped;
        }
        let allowance = timeout.map_or(MAX_CHECK_TIME, |timeout| MAX_CHECK_TIME.min(timeout / 4));
        let deadline = (Instant::now() + allowance).into();
        let read = timeout_at(deadline, reader.read(&known.definition)).await;
        match read.unwrap_or_else(|_| Err(format!("no answer within {allowance:?}"))) {
            Ok(Some(live)) if !has_reached(known, &live) => timeout_at(deadline, catch_up(definitions, known, &live))
                .await
                .map_or_else(|_| Check::Behind(definitions.doubt(known, Instant::now())), Check::Changed),
            // Without its CRD the write cannot land, whatever we answer.
            Ok(_) => Check::Current,
            Err(cause) => {
                *last_failure() = Some(Instant::now());
                Check::Failed(cause)
            }
        }
    }
}

fn has_reached(known: &Known, live: &Revision) -> bool {
    known.revision.as_ref().and_then(|revision| revision.changes_since(live)).is_some_and(|changes| changes >= 0)
}

async fn catch_up(definitions: &Definitions, known: &Known, live: &Revision) -> Known {
    loop {
        let change = definitions.next_change();
        match definitions.get(&known.definition.group, &known.definition.kind, Instant::now()) {
            Some(newer) if has_reached(&newer, live) => return newer,
            _ => change.await,
        }
    }
}

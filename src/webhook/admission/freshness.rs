//! Makes sure that a repair was judged by the CRD that the API server has, which may be ahead of our watch.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::definitions::{Definitions, Known};
use crate::cluster::revisions::{Reader, Revision};

/// A check gets a quarter of the request's time, and at most this.
const MAX_CHECK_TIME: Duration = Duration::from_millis(500);
/// An API server that is too busy to answer should get fewer questions, and not every write should wait for it.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(super) enum Check {
    Current,
    Changed(Known),
    Failed(String),
    Skipped,
}

impl Check {
    /// A metric label.
    pub(super) fn result(&self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Changed(_) => "changed",
            Self::Failed(_) => "failed",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Default)]
pub(super) struct Freshness {
    last_failure: Mutex<Option<Instant>>,
    /// A CRD can be over a megabyte, so one review reads it while the others wait.
    reading: tokio::sync::Mutex<()>,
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
        if known.revision.is_none() || last_failure().is_some_and(|failure| failure.elapsed() < PAUSE_AFTER_FAILURE) {
            return Check::Skipped;
        }
        let allowance = timeout.map_or(MAX_CHECK_TIME, |timeout| MAX_CHECK_TIME.min(timeout / 4));
        let newer = tokio::time::timeout(allowance, self.newer(reader, definitions, known)).await;
        match newer.unwrap_or_else(|_| Err(anyhow!("no answer within {allowance:?}"))) {
            Ok(newer) => newer.map_or(Check::Current, Check::Changed),
            Err(cause) => {
                *last_failure() = Some(Instant::now());
                Check::Failed(cause.to_string())
            }
        }
    }

    /// `None` also if the CRD is gone: the write then cannot land, whatever we answer.
    async fn newer(&self, reader: &Reader, definitions: &Definitions, known: &Known) -> Result<Option<Known>> {
        let live = reader.revision(&known.definition).await?;
        let Some(live) = live.filter(|live| !has_reached(known, live)) else { return Ok(None) };

        let _reading = self.reading.lock().await;
        let latest = || definitions.get(&known.definition.group, &known.definition.kind, Instant::now());
        if latest().is_some_and(|latest| !has_reached(&latest, &live))
            && let Some((definition, revision)) = reader.definition(&known.definition).await?
        {
            definitions.advance(definition, revision, Instant::now());
        }
        Ok(latest())
    }
}

fn has_reached(known: &Known, live: &Revision) -> bool {
    known.revision.as_ref().is_some_and(|revision| revision.has_reached(live))
}

//! Keeps a repair from being judged by an old CRD while our watch is behind.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use kube::api::ListParams;
use kube::{Api, Client};
use tokio::sync::Semaphore;

use crate::client::request::send;
use crate::engine::review::{CachedCrd, Engine, Revision};
use crate::server::controllers::crds::CrdObject;

/// A check gets a quarter of the request's time, and at most this.
const MAX_CHECK_TIME: Duration = Duration::from_millis(500);
/// The watch is rarely behind, and a question for every repair would double what the guard costs a write.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// An API server that is too busy to answer should get fewer questions, and not every write should wait for it.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) enum CrdCheck {
    Current,
    Changed(CachedCrd),
    Failed(String),
    Skipped,
}

impl CrdCheck {
    /// A metric label.
    pub(crate) fn result(&self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Changed(_) => "changed",
            Self::Failed(_) => "failed",
            Self::Skipped => "skipped",
        }
    }
}

pub(crate) struct CrdChecker {
    api: Api<CrdObject>,
    /// Across all reviews, so that a burst of repairs does not flood the API server.
    checks: Semaphore,
    /// The CRDs that were checked in the last interval, by name.
    checked: Mutex<HashMap<String, Instant>>,
    last_failure: Mutex<Option<Instant>>,
    /// A CRD can be over a megabyte, so one review reads it while the others wait.
    reading: tokio::sync::Mutex<()>,
}

impl CrdChecker {
    pub(crate) fn new(client: Client) -> Self {
        Self {
            api: Api::all(client),
            checks: Semaphore::new(32),
            checked: Mutex::default(),
            last_failure: Mutex::default(),
            reading: tokio::sync::Mutex::default(),
        }
    }

    /// `timeout` is how long the API server waits for the whole review.
    pub(crate) async fn check(&self, engine: &Engine, known: &CachedCrd, timeout: Option<Duration>) -> CrdCheck {
        let last_failure = || self.last_failure.lock().unwrap_or_else(PoisonError::into_inner);
        let has_just_failed = last_failure().is_some_and(|failure| failure.elapsed() < PAUSE_AFTER_FAILURE);
        if known.revision.is_none() || has_just_failed || !self.take_turn(known.current.name()) {
            return CrdCheck::Skipped;
        }
        let allowance = timeout.map_or(MAX_CHECK_TIME, |timeout| MAX_CHECK_TIME.min(timeout / 4));
        let newer = tokio::time::timeout(allowance, self.newer(engine, known)).await;
        match newer.unwrap_or_else(|_| Err(anyhow!("no answer within {allowance:?}"))) {
            Ok(newer) => newer.map_or(CrdCheck::Current, CrdCheck::Changed),
            Err(cause) => {
                *last_failure() = Some(Instant::now());
                CrdCheck::Failed(cause.to_string())
            }
        }
    }

    /// Whether it is time to ask about this CRD again.
    fn take_turn(&self, name: String) -> bool {
        let mut checked = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = checked.get(&name).is_none_or(|last| last.elapsed() >= CHECK_INTERVAL);
        if is_due {
            checked.retain(|_, last| last.elapsed() < CHECK_INTERVAL);
            checked.insert(name, Instant::now());
        }
        is_due
    }

    /// `None` also if the CRD is gone: the write then cannot land, whatever we answer.
    async fn newer(&self, engine: &Engine, known: &CachedCrd) -> Result<Option<CachedCrd>> {
        // A list, since the guard has that right already. It is answered from the watch cache, which costs etcd nothing
        // and is where the API server gets its own schemas from.
        let only = ListParams::default().fields(&format!("metadata.name={}", known.current.name())).match_any();
        let permit = self.checks.acquire().await;
        let live =
            send(self.api.list_metadata(&only)).await?.items.first().and_then(|it| CrdObject::revision(&it.metadata));
        drop(permit);
        let Some(live) = live.filter(|live| !has_reached(known, live)) else { return Ok(None) };

        let _reading = self.reading.lock().await;
        let latest = || engine.crds.get(&known.current.group, &known.current.kind, Timestamp::now());
        if latest().is_some_and(|latest| !has_reached(&latest, &live))
            && let Some(object) = send(self.api.list(&only)).await?.items.pop()
            && let Some((crd, revision)) = object.crd.zip(CrdObject::revision(&object.metadata))
        {
            engine.crds.advance(crd, revision, Timestamp::now());
        }
        Ok(latest())
    }
}

fn has_reached(known: &CachedCrd, live: &Revision) -> bool {
    known.revision.as_ref().is_some_and(|revision| revision.has_reached(live))
}

//! What the process is waiting for, and which of its background tasks are failing.

use std::collections::BTreeSet;
use std::fmt::Display;

use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use tokio::sync::watch;

use crate::client::watch::{Change, Watch, Watchable};
use crate::model::text::one_line;
use crate::server::metrics::{Labelled, register};

const MAX_PROBLEM_CHARS: usize = 1000;

#[derive(Clone)]
pub(crate) struct Readiness {
    awaited: watch::Sender<BTreeSet<&'static str>>,
    failing: Labelled<Gauge>,
}

impl Readiness {
    pub(crate) fn new(registry: &mut Registry) -> Self {
        let failing = register(registry, "status_guard_task_failing", "How many background tasks of this name fail");
        Self { awaited: watch::Sender::default(), failing }
    }

    /// Keeps the process unready until the result is dropped.
    pub(crate) fn hold(&self, awaited: &'static str) -> Hold {
        self.awaited.send_modify(|all| {
            all.insert(awaited);
        });
        Hold { awaited, all: self.awaited.clone() }
    }

    pub(crate) fn awaited(&self) -> Vec<&'static str> {
        self.awaited.borrow().iter().copied().collect()
    }

    pub(crate) async fn ready(&self) {
        self.awaited.subscribe().wait_for(BTreeSet::is_empty).await.ok();
    }

    pub(crate) async fn released(&self, awaited: &str) {
        self.awaited.subscribe().wait_for(|all| !all.contains(awaited)).await.ok();
    }

    pub(crate) fn is_failing(&self, name: &'static str) -> bool {
        self.failing.get(&[("task", name)]).is_some_and(|count| count.get() > 0)
    }

    /// Tasks may share a name. The metric counts those of them that fail.
    pub(crate) fn task(&self, name: &'static str) -> Task {
        Task { name, problem: None, failing: self.failing.get_or_create(&[("task", name)]).clone() }
    }
}

#[must_use]
pub(crate) struct Hold {
    awaited: &'static str,
    all: watch::Sender<BTreeSet<&'static str>>,
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.all.send_modify(|all| {
            all.remove(self.awaited);
        });
    }
}

/// Reports on work that is retried: one line for each new problem, and one when it is over.
pub(crate) struct Task {
    name: &'static str,
    problem: Option<String>,
    failing: Gauge,
}

impl Drop for Task {
    fn drop(&mut self) {
        self.failing.dec_by(self.problem.is_some().into());
    }
}

impl Task {
    pub(crate) fn failed(&mut self, problem: impl Display) {
        let problem = one_line(&format!("{problem:#}"), MAX_PROBLEM_CHARS);
        self.failing.inc_by(self.problem.is_none().into());
        if self.problem.as_ref() != Some(&problem) {
            tracing::warn!(task = self.name, "{problem}");
            self.problem = Some(problem);
        }
    }

    pub(crate) fn succeeded(&mut self) {
        if self.problem.take().is_some() {
            self.failing.dec();
            tracing::info!(task = self.name, "recovered");
        }
    }

    pub(crate) fn report(&mut self, result: Result<(), impl Display>) {
        match result {
            Ok(()) => self.succeeded(),
            Err(problem) => self.failed(problem),
        }
    }

    /// The watch's next change. Its failures are reported as this task's.
    pub(crate) async fn next<K: Watchable>(&mut self, watch: &mut Watch<K>) -> Change<K> {
        let change = match watch.next().await {
            // A kind that the cluster does not serve simply has no objects.
            Change::Interrupted(error) if error.code() == Some(404) => Change::Synced,
            change => change,
        };
        match &change {
            Change::Synced => self.succeeded(),
            Change::Interrupted(error) if error.code() == Some(410) => tracing::debug!("a watch expired"),
            Change::Interrupted(error) => self.failed(error),
            _ => {}
        }
        change
    }

    /// Hands each change to `apply`. Never returns.
    pub(crate) async fn follow<K: Watchable>(mut self, mut watch: Watch<K>, mut apply: impl FnMut(Change<K>)) {
        loop {
            apply(self.next(&mut watch).await);
        }
    }
}

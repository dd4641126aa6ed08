//! Log lines about reviews. A controller in a loop must not flood the log, so repeats are held back and counted.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::Span;
use tracing::span::EnteredSpan;

use crate::engine::review::{Outcome, Unjudged};
use crate::model::status::Object;
use crate::model::text::one_line;
use crate::policy::Action;
use crate::server::children::LookupFailure;

const REPEAT_INTERVAL: Duration = Duration::from_mins(1);
const MAX_LINES_A_SECOND: u32 = 100;
/// More than [`MAX_LINES_A_SECOND`] can log within [`REPEAT_INTERVAL`], so pruning always makes room.
const MAX_REMEMBERED: usize = 8192;

pub(super) struct Log {
    hasher: RandomState,
    limiter: Mutex<Limiter>,
}

impl Log {
    pub(super) fn new() -> Self {
        Self { hasher: RandomState::new(), limiter: Mutex::new(Limiter::new(Instant::now())) }
    }

    pub(super) fn of_review<'a>(&'a self, uid: &'a str) -> ReviewLog<'a> {
        ReviewLog { log: self, uid }
    }
}

/// The log of one review. Its lines are in a span with the review's UID.
#[derive(Clone, Copy)]
pub(super) struct ReviewLog<'a> {
    log: &'a Log,
    uid: &'a str,
}

impl ReviewLog<'_> {
    /// For the whole review. A span costs a tenth of a review, so above `debug` only a line that is due opens one.
    pub(super) fn span(&self) -> Span {
        tracing::debug_span!("review", uid = one_line(self.uid, 64))
    }

    /// `Some`, with the number of repeats held back, if a line about `subject` is due.
    fn due(&self, subject: impl Hash) -> Option<(u64, Option<EnteredSpan>)> {
        let subject = self.log.hasher.hash_one(subject);
        let repeats = self.log.limiter.lock().unwrap_or_else(PoisonError::into_inner).admit(subject, Instant::now())?;
        let enter = || tracing::error_span!("review", uid = one_line(self.uid, 64)).entered();
        Some((repeats, Span::current().is_none().then(enter)))
    }

    pub(super) fn outcome(&self, stored: &Object<'_>, outcome: &Outcome) {
        outcome.unjudged.into_iter().for_each(|reason| self.unjudged(reason, Some(stored)));
        for finding in outcome.findings() {
            let (object, writer) = (&finding.object, &finding.writer);
            let Some((repeats, _span)) = self.due((&finding.rule, finding.action, outcome.mode, object, writer)) else {
                continue;
            };
            macro_rules! log {
                ($level:ident) => {
                    tracing::$level!(
                        rule = %finding.rule,
                        action = %finding.action,
                        mode = %outcome.mode,
                        group = %name(&object.group),
                        kind = %name(&object.kind),
                        namespace = %name(&object.namespace),
                        name = %name(&object.name),
                        writer = %name(writer),
                        repeats,
                        "{}", finding.message,
                    )
                };
            }
            if finding.action == Action::Deny { log!(warn) } else { log!(info) }
        }
    }

    /// Writes that pass unjudged on purpose are only counted.
    pub(super) fn unjudged(&self, reason: Unjudged, object: Option<&Object<'_>>) {
        if reason.is_failure()
            && let Some((repeats, _span)) = self.due((reason, object.map(|object| (&object.api_version, &object.kind))))
        {
            tracing::warn!(
                group = object.map(|it| name(it.group())),
                kind = object.map(|it| name(&it.kind)),
                namespace = object.map(|it| name(&it.namespace)),
                name = object.map(|it| name(&it.name)),
                repeats,
                "allowed a write unjudged: {}",
                reason.explanation(),
            );
        }
    }

    pub(super) fn failed_lookup(&self, failure: &LookupFailure, parent: &Object<'_>) {
        if let Some((repeats, _span)) = self.due((failure.reason, &parent.kind)) {
            tracing::warn!(
                kind = %name(&parent.kind),
                namespace = %name(&parent.namespace),
                name = %name(&parent.name),
                repeats,
                "a child counts as finished: {}",
                one_line(&failure.cause, 400),
            );
        }
    }
}

fn name(text: &str) -> String {
    one_line(text, 253)
}

struct Limiter {
    /// When each subject was last logged, and its repeats since.
    logged: HashMap<u64, (Instant, u64)>,
    second_started: Instant,
    lines_this_second: u32,
}

impl Limiter {
    fn new(now: Instant) -> Self {
        Self { logged: HashMap::new(), second_started: now, lines_this_second: 0 }
    }

    fn admit(&mut self, subject: u64, now: Instant) -> Option<u64> {
        let is_recent = |logged: Instant| now.saturating_duration_since(logged) < REPEAT_INTERVAL;
        if now.saturating_duration_since(self.second_started) >= Duration::from_secs(1) {
            (self.second_started, self.lines_this_second) = (now, 0);
        }
        let has_room = self.lines_this_second < MAX_LINES_A_SECOND;
        match self.logged.get_mut(&subject) {
            Some((logged, repeats)) if is_recent(*logged) || !has_room => {
                *repeats += 1;
                return None;
            }
            None if !has_room => return None,
            _ => self.lines_this_second += 1,
        }
        if self.logged.len() >= MAX_REMEMBERED {
            self.logged.retain(|known, (logged, _)| *known == subject || is_recent(*logged));
        }
        Some(self.logged.insert(subject, (now, 0)).map_or(0, |(_, repeats)| repeats))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_held_back_for_a_minute_and_then_counted() {
        let start = Instant::now();
        let mut limiter = Limiter::new(start);
        let mut admit = |subject, seconds| limiter.admit(subject, start + Duration::from_secs(seconds));
        assert_eq!([admit(1, 0), admit(1, 1), admit(2, 1), admit(1, 59)], [Some(0), None, Some(0), None]);
        assert_eq!([admit(1, 60), admit(1, 61)], [Some(2), None]);
    }

    #[test]
    fn ever_new_subjects_are_bounded_in_lines_and_memory() {
        let start = Instant::now();
        let mut limiter = Limiter::new(start);
        let lines = (0..300_000).filter(|n| limiter.admit(*n, start + Duration::from_millis(*n)).is_some()).count();
        assert_eq!(lines, 300 * MAX_LINES_A_SECOND as usize);
        assert!(limiter.logged.len() <= MAX_REMEMBERED);
    }
}

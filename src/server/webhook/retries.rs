//! Tallies reviews on the request path, and keeps the API server's own retries out.
//!
//! The API server first tries a patch against its watch cache. If that copy was stale it tries again, so the first
//! review judged a write that never happened. A finding is therefore held for a moment, and dropped if the writer's
//! next review shows that the object went on without the status that was judged.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::registry::Registry;
use serde_json::Value;

use super::admission::{ByKind, Route};
use crate::engine::review::{Outcome, Review};
use crate::model::status::ObjectRef;
use crate::policy::{Action, Mode};
use crate::report::findings::{MAX_KINDS, Tallies, Tally};
use crate::server::controllers::events::{Events, Notice};

const HOLD: Duration = Duration::from_secs(1);
/// Past this, findings are counted without being held.
const MAX_HELD: usize = 4096;

pub(crate) struct RetryFilter {
    state: Mutex<RetryState>,
    /// Without reports and `--fail-on`, only denials are worth the cost.
    counts_all: bool,
    has_events: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct DenialLabels {
    rule: String,
    mode: &'static str,
    group: String,
    kind: String,
}

#[derive(Default)]
struct RetryState {
    denials: ByKind<DenialLabels>,
    tallies: Tallies,
    events: Option<Events>,
    /// By a digest of the object and the user. One controller may write under several field managers.
    held: HashMap<u64, Held>,
}

struct Held {
    since: Instant,
    kind: ObjectRef,
    /// A digest of the stored `resourceVersion`.
    version: u64,
    /// A digest of the status that is stored next if the write lands.
    status: u64,
    tally: Tally,
    notices: Vec<Notice>,
}

/// What the filter needs of one review.
struct Observation<'a> {
    kind: ObjectRef,
    key: u64,
    stored_version: &'a str,
    stored_status: Option<&'a Value>,
    next_status: Option<&'a Value>,
    /// `/mutate` opens an attempt, and `/validate` belongs to the same one.
    opens_attempt: bool,
    /// `None` for a write that passed unjudged.
    tally: Option<Tally>,
    /// What counts even if the attempt is made again.
    review: Tally,
    notices: Vec<Notice>,
}

impl RetryFilter {
    pub(super) fn observe(&self, route: Route, review: &Review<'_>, outcome: &Outcome) {
        let (opens_attempt, stored) = (route == Route::Mutate, review.stored);
        let key = digest(&(stored.group(), &stored.kind, &stored.namespace, &stored.name, review.writer.user));
        let notices = if self.has_events { Notice::all(review, outcome) } else { Vec::new() };
        if !(outcome.would_deny()
            || !notices.is_empty()
            || (opens_attempt && (self.counts_all || self.state().held.contains_key(&key))))
        {
            return;
        }
        let observation = Observation {
            kind: ObjectRef::kind(stored.group(), &stored.kind),
            key,
            stored_version: &stored.resource_version,
            stored_status: stored.status(),
            next_status: outcome
                .repaired
                .as_ref()
                .filter(|_| outcome.mode == Mode::Enforce)
                .or(review.written.status()),
            opens_attempt,
            notices,
            review: Tally {
                reviews: opens_attempt.into(),
                unaffected_by_bumps: (opens_attempt && !outcome.depends_on_bumps).into(),
                mode: Some(outcome.mode),
                ..Tally::default()
            },
            tally: outcome.unjudged.is_none().then(|| Tally::of(outcome, review.now)),
        };
        self.state().add(observation, Instant::now());
    }

    pub(crate) fn new(counts_all: bool, events: Option<Events>, registry: &mut Registry) -> Self {
        let (has_events, state) = (events.is_some(), RetryState { events, ..RetryState::default() });
        let help = "Writes that a rule denies, without the attempts that the API server makes again by itself";
        registry.register("status_guard_denials", help, state.denials.family.clone());
        Self { state: Mutex::new(state), counts_all, has_events }
    }

    fn state(&self) -> MutexGuard<'_, RetryState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps Events from waiting for the next report. Never returns.
    pub(crate) async fn release_in_time(&self) {
        loop {
            tokio::time::sleep(HOLD / 2).await;
            self.state().release(Instant::now());
        }
    }

    /// Hands over what has been counted. `is_last` ends the wait of what is held.
    pub(crate) fn take(&self, is_last: bool) -> Tallies {
        self.state().take(Instant::now() + if is_last { HOLD } else { Duration::ZERO })
    }
}

impl RetryState {
    fn add(&mut self, observation: Observation<'_>, now: Instant) {
        let version = digest(&observation.stored_version);
        let mut earlier = self.held.remove(&observation.key);
        if let Some(held) = earlier.take_if(|held| observation.opens_attempt || held.version != version) {
            let was_retried =
                now < held.since + HOLD && held.version != version && held.status != digest(&observation.stored_status);
            if !was_retried {
                self.count(held.kind, held.tally, held.notices);
            }
        }
        let Some(mut tally) = observation.tally else { return };
        let mut notices = observation.notices;
        if let Some(held) = earlier {
            tally.merge(held.tally);
            // What `/mutate` repaired was not stored if `/validate` then denies the write.
            if notices.is_empty() {
                notices = held.notices;
            }
        }

        let review = observation.review;
        if (tally.findings.is_empty() && notices.is_empty()) || self.held.len() >= MAX_HELD {
            tally.merge(review);
            self.count(observation.kind, tally, notices);
        } else {
            self.count(observation.kind.clone(), review, Vec::new());
            let status = digest(&observation.next_status);
            self.held
                .insert(observation.key, Held { since: now, kind: observation.kind, version, status, tally, notices });
        }
    }

    fn count(&mut self, kind: ObjectRef, tally: Tally, notices: Vec<Notice>) {
        if let Some(events) = &self.events {
            for notice in notices {
                events.record(notice);
            }
        }
        let mode = tally.mode.unwrap_or_default().as_str();
        for denial in tally.findings.iter().filter(|entry| entry.action == Action::Deny) {
            self.denials.count(&kind.group, &kind.kind, |group, kind| DenialLabels {
                rule: denial.rule.clone(),
                mode,
                group,
                kind,
            });
        }
        if self.tallies.len() < MAX_KINDS || self.tallies.contains_key(&kind) {
            self.tallies.entry(kind).or_default().merge(tally);
        }
    }

    fn take(&mut self, now: Instant) -> Tallies {
        self.release(now);
        std::mem::take(&mut self.tallies)
    }

    fn release(&mut self, now: Instant) {
        let mut due: Vec<_> = self.held.extract_if(|_, held| now >= held.since + HOLD).map(|(_, held)| held).collect();
        due.sort_by_key(|held| held.since);
        for held in due {
            self.count(held.kind, held.tally, held.notices);
        }
    }
}

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::review::{Engine, Purpose};
    use crate::engine::rules::RuleSet;
    use crate::model::status::Object;

    /// One review: its route, the stored version and status, the written status, and whether it has a finding.
    type Call = (Route, &'static str, &'static str, &'static str, bool);

    fn add(state: &mut RetryState, key: u64, (route, version, stored, written, is_faulty): Call, now: Instant) {
        let mut tally = Tally::default();
        if is_faulty {
            let count = json!({"rule": "r", "action": "Deny", "count": 1, "firstSeen": "2025-01-01T00:00:00Z", "lastSeen": "2025-01-01T00:00:00Z"});
            tally.record(serde_json::from_value(count).unwrap());
        }
        let observation = Observation {
            kind: ObjectRef::kind("example.test", "Widget"),
            key,
            stored_version: version,
            stored_status: Some(&json!(stored)),
            next_status: Some(&json!(written)),
            opens_attempt: route == Route::Mutate,
            tally: Some(tally),
            review: Tally::default(),
            notices: Vec::new(),
        };
        state.add(observation, now);
    }

    fn findings(tallies: &Tallies) -> u64 {
        tallies.values().map(Tally::finding_count).sum()
    }

    fn findings_of(calls: &[Call], apart: Duration) -> u64 {
        let (mut state, mut now) = (RetryState::default(), Instant::now());
        for call in calls {
            add(&mut state, 1, *call, now);
            now += apart;
        }
        findings(&state.take(now + HOLD))
    }

    const FAULT: Call = (Route::Mutate, "1", "a", "b", true);
    const RETRY: Call = (Route::Mutate, "2", "c", "d", false);

    #[test]
    fn an_attempt_that_was_tried_again_is_dropped() {
        assert_eq!(findings_of(&[FAULT, RETRY], Duration::ZERO), 0);
        assert_eq!(findings_of(&[FAULT, (Route::Validate, "1", "a", "b", true), RETRY], Duration::ZERO), 0);
    }

    #[test]
    fn a_real_fault_is_kept() {
        let landed = (Route::Mutate, "2", "b", "c", false);
        let corrected_after_denial = (Route::Mutate, "1", "a", "c", false);
        assert_eq!(findings_of(&[FAULT], Duration::ZERO), 1);
        assert_eq!(findings_of(&[FAULT, landed], Duration::ZERO), 1);
        assert_eq!(findings_of(&[FAULT, FAULT, corrected_after_denial, RETRY], Duration::ZERO), 2);
        assert_eq!(findings_of(&[FAULT, RETRY], HOLD), 1);
    }

    #[test]
    fn a_write_under_another_field_manager_shows_that_a_fault_was_stored() {
        let (engine, filter) =
            (Engine::new(RuleSet::built_in().into()), RetryFilter::new(true, None, &mut Registry::default()));
        let object = |version: u8, observed: u8| {
            let metadata = json!({"name": "w", "generation": 5, "resourceVersion": version.to_string()});
            let status = json!({"conditions": [{"type": "Synced", "status": "True", "observedGeneration": observed}]});
            json!({"apiVersion": "example.test/v1", "kind": "Widget", "metadata": metadata, "status": status})
        };
        for (manager, version, stored, written) in
            [("composite", 1, 5, 4), ("crossplane", 2, 4, 5), ("composite", 3, 5, 5)]
        {
            let objects = [object(version, stored), object(version, written)];
            let [stored, written] = objects.each_ref().map(|object| Object::from_value(object).unwrap());
            let mut review = engine.review(&stored, &written, jiff::Timestamp::UNIX_EPOCH);
            review.writer.field_manager = Some(manager);
            filter.observe(Route::Mutate, &review, &review.run(Purpose::Mutate));
        }
        assert_eq!(findings(&filter.take(true)), 1);
    }

    #[test]
    fn a_finding_waits_out_its_hold_unless_too_many_do() {
        let (mut state, now) = (RetryState::default(), Instant::now());
        for key in 0..5000 {
            add(&mut state, key, FAULT, now);
        }
        assert_eq!(findings(&state.take(now)), 5000 - MAX_HELD as u64);
        assert_eq!(findings(&state.take(now + HOLD)), MAX_HELD as u64);
    }
}

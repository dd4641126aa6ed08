//! Tallies reviews on the request path, and keeps the API server's own retries out.
//!
//! The API server first tries a patch against its watch cache. If that copy was stale it tries again, so the first
//! review judged a write that never happened. A finding is therefore held for a moment, and dropped if the writer's
//! next review shows that the object went on without the status that was judged.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::registry::Registry;
use serde_json::Value;

use super::output::Subject;
use super::tally::{Tally, Write};
use crate::policy::{Action, Mode};
use crate::webhook::admission::{ByKind, Observer, Route, Seen};

const HOLD: Duration = Duration::from_secs(1);
/// Past this, findings are counted without being held.
const MAX_HELD: usize = 4096;
pub(super) const MAX_KINDS: usize = 4096;

pub(super) type Tallies = BTreeMap<Subject, Tally>;

pub(super) struct Ledger {
    book: Mutex<Book>,
    /// Without reports and `--fail-on`, only denials are worth the cost.
    counts_all: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct DenialLabels {
    rule: String,
    mode: &'static str,
    group: String,
    kind: String,
}

#[derive(Default)]
struct Book {
    denials: ByKind<DenialLabels>,
    tallies: Tallies,
    /// By a digest of the object and the writer.
    held: HashMap<u64, Held>,
}

struct Held {
    since: Instant,
    kind: Subject,
    /// A digest of the stored `resourceVersion`.
    version: u64,
    /// A digest of the status that is stored next if the write lands.
    status: u64,
    tally: Tally,
}

/// What the ledger needs of one review.
struct Posting<'a> {
    kind: Subject,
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
}

impl Observer for Ledger {
    fn observe(&self, seen: &Seen<'_>) {
        let opens_attempt = seen.route == Route::Mutate;
        let outcome = seen.outcome;
        let key = digest(&(seen.group, seen.kind, seen.namespace, seen.name, seen.writer));
        let is_of_interest =
            outcome.would_deny() || (opens_attempt && (self.counts_all || self.book().held.contains_key(&key)));
        if !is_of_interest {
            return;
        }
        let subject = if outcome.findings.is_empty() { Subject::default() } else { Subject::of(seen.stored) };
        let tally = Tally::of(outcome, Write { subject: &subject, writer: seen.writer, now: seen.now });
        let tally = if opens_attempt {
            tally
        } else {
            Tally { writes_denied: 1, findings: tally.findings, ..Tally::default() }
        };
        let tally = Tally { mode: Some(seen.mode), ..tally };
        let repaired = outcome.repaired.as_ref().filter(|_| seen.mode == Mode::Enforce);
        let posting = Posting {
            kind: Subject::kind(seen.group, seen.kind),
            key,
            stored_version: &seen.stored.resource_version,
            stored_status: seen.stored.status(),
            next_status: repaired.or(seen.written.status()),
            opens_attempt,
            review: Tally {
                reviews: opens_attempt.into(),
                unaffected_by_bumps: (opens_attempt && !outcome.depends_on_bumps).into(),
                mode: Some(seen.mode),
                ..Tally::default()
            },
            tally: outcome.unjudged.is_none().then_some(tally),
        };
        self.book().post(posting, Instant::now());
    }
}

impl Ledger {
    pub(super) fn new(counts_all: bool, registry: &mut Registry) -> Self {
        let book = Book::default();
        let help = "Writes that a rule denies, without the attempts that the API server makes again by itself";
        registry.register("status_guard_denials", help, book.denials.family.clone());
        Self { book: Mutex::new(book), counts_all }
    }

    fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands over what has been counted. `is_last` ends the wait of what is held.
    pub(super) fn take(&self, is_last: bool) -> Tallies {
        self.book().take(Instant::now() + if is_last { HOLD } else { Duration::ZERO })
    }
}

impl Book {
    fn post(&mut self, posting: Posting<'_>, now: Instant) {
        let version = digest(&posting.stored_version);
        let mut earlier = self.held.remove(&posting.key);
        if let Some(held) = earlier.take_if(|held| posting.opens_attempt || held.version != version) {
            let was_retried =
                now < held.since + HOLD && held.version != version && held.status != digest(&posting.stored_status);
            if !was_retried {
                self.count(held.kind, held.tally);
            }
        }
        let Some(mut tally) = posting.tally else { return };
        tally.merge(earlier.map(|held| held.tally).unwrap_or_default());

        let review = posting.review;
        if tally.findings.is_empty() || self.held.len() >= MAX_HELD {
            tally.merge(review);
            self.count(posting.kind, tally);
        } else {
            self.count(posting.kind.clone(), review);
            let status = digest(&posting.next_status);
            self.held.insert(posting.key, Held { since: now, kind: posting.kind, version, status, tally });
        }
    }

    fn count(&mut self, kind: Subject, tally: Tally) {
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
        let mut due: Vec<_> = self.held.extract_if(|_, held| now >= held.since + HOLD).map(|(_, held)| held).collect();
        due.sort_by_key(|held| held.since);
        for held in due {
            self.count(held.kind, held.tally);
        }
        std::mem::take(&mut self.tallies)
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
    use crate::report::tally::Entry;

    /// One review: its route, the stored version and status, the written status, and whether it has a finding.
    type Call = (Route, &'static str, &'static str, &'static str, bool);

    fn post(book: &mut Book, key: u64, (route, version, stored, written, is_faulty): Call, now: Instant) {
        let mut tally = Tally::default();
        if is_faulty {
            let write = Write { subject: &Subject::default(), writer: "w", now: jiff::Timestamp::UNIX_EPOCH };
            tally.record(Entry::once("stale-condition", Action::Deny, "", write));
        }
        let posting = Posting {
            kind: Subject::kind("example.test", "Widget"),
            key,
            stored_version: version,
            stored_status: Some(&json!(stored)),
            next_status: Some(&json!(written)),
            opens_attempt: route == Route::Mutate,
            tally: Some(tally),
            review: Tally::default(),
        };
        book.post(posting, now);
    }

    fn findings(tallies: &Tallies) -> u64 {
        tallies.values().map(Tally::finding_count).sum()
    }

    fn findings_of(calls: &[Call], apart: Duration) -> u64 {
        let (mut book, mut now) = (Book::default(), Instant::now());
        for call in calls {
            post(&mut book, 1, *call, now);
            now += apart;
        }
        findings(&book.take(now + HOLD))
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
    fn a_finding_waits_out_its_hold_unless_too_many_do() {
        let (mut book, now) = (Book::default(), Instant::now());
        for key in 0..5000 {
            post(&mut book, key, FAULT, now);
        }
        assert_eq!(findings(&book.take(now)), 5000 - MAX_HELD as u64);
        assert_eq!(findings(&book.take(now + HOLD)), MAX_HELD as u64);
    }
}

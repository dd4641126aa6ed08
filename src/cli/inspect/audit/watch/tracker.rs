//! Follows the objects of one kind, and judges each change as a write.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use jiff::Timestamp;

use super::changes::{self, Change};
use super::contest::Contests;
use super::noise::Ranking;
use super::writer;
use crate::cli::inspect::audit::kinds::Kind;
use crate::cli::inspect::audit::{Audit, rules};
use crate::cli::inspect::judge::{Children, Writer};
use crate::policy::Action;
use crate::report::Tally;
use crate::report::output::Subject;
use crate::report::tally::{Entry, Write};
use crate::status::Object;
use crate::status::bounded::Literal;

/// kubectl's copy of the manifest, which only repeats the other changes.
const LAST_APPLIED: &str = "metadata.annotations.kubectl.kubernetes.io/last-applied-configuration";

#[derive(Default)]
pub(super) struct Rankings {
    pub(super) kinds: Ranking,
    pub(super) objects: Ranking,
    pub(super) writers: Ranking,
}

pub(super) struct Tracker<'a> {
    audit: &'a Audit,
    pub(super) kind: &'a Kind,
    pub(super) objects: BTreeMap<Subject, Tracked>,
    pub(super) tally: Tally,
    /// How many lists have been started. An object that the latest did not have is gone.
    lists: u32,
}

pub(super) struct Tracked {
    /// As text, which takes a fraction of the memory of a parsed value.
    pub(super) json: Box<str>,
    lag: Option<rules::Lag>,
    /// When the object fell behind, if it did so while it was watched.
    pub(super) behind_since: Option<Instant>,
    contests: Contests,
    list: u32,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(audit: &'a Audit, kind: &'a Kind) -> Self {
        Self { audit, kind, objects: BTreeMap::new(), tally: Tally::default(), lists: 0 }
    }

    pub(super) fn start_list(&mut self) {
        self.lists += 1;
    }

    pub(super) fn end_list(&mut self) {
        self.objects.retain(|_, tracked| tracked.list == self.lists);
    }

    pub(super) fn remove(&mut self, namespace: String, name: String) {
        self.objects.remove(&Subject { namespace, name, ..self.kind.subject.clone() });
    }

    /// Takes an object's new state. With `rankings`, it is the result of exactly one write, which is counted there.
    pub(super) fn update(&mut self, json: String, rankings: Option<&mut Rankings>) {
        let Ok(mut object) = serde_json::from_str::<Object<'_>>(&json) else { return };
        let subject = Subject::of(&object);
        let lag = rules::lag(self.kind, &object, &self.audit.judge.policy(&object));
        let mut behind_since = rankings.is_some().then(Instant::now);
        let mut contests = Contests::default();
        if let Some(earlier) = self.objects.remove(&subject) {
            behind_since = if earlier.lag == lag { earlier.behind_since } else { Some(Instant::now()) };
            contests = earlier.contests;
            // The writer sent the stored version, whatever the write then made of it.
            object.resource_version = "".into();
            if let Some(rankings) = rankings {
                self.write(&earlier.json, (&json, &object), &mut contests, rankings);
            }
        }
        self.objects.insert(subject, Tracked { json: json.into(), lag, behind_since, contests, list: self.lists });
    }

    fn write(
        &mut self,
        old_json: &str,
        (json, written): (&str, &Object<'_>),
        contests: &mut Contests,
        rankings: &mut Rankings,
    ) {
        let parse = |json| serde_json::from_str(json).map(|Literal(value)| value).unwrap_or_default();
        let (old, new, subject) = (parse(old_json), parse(json), Subject::of(written));
        let changes = changes::between(&old, &new);
        let writer = writer::of(&old, &new, &changes);
        let write = Write { subject: &subject, writer, now: Timestamp::now() };

        let mut tally = Tally::default();
        if self.kind.has_subresource
            && changes.iter().all(Change::is_in_status)
            && let Ok(stored) = serde_json::from_str::<Object<'_>>(old_json)
        {
            let outcome = self.audit.judge.write(
                &stored,
                written,
                Writer { user: "", field_manager: Some(writer), time: None },
                &Children::default(),
            );
            tally = Tally::of(&outcome, write);
        }
        for (place, turn) in changes.iter().filter_map(|change| Some((&change.place, change.turn.as_ref()?))) {
            if let Some(message) = contests.turn(place, turn, writer) {
                tally.record(Entry::once(rules::CONTESTED_CONDITION, Action::Warn, &message, write));
            }
        }

        let mut fields: BTreeSet<_> = changes.iter().map(|change| change.field.as_str()).collect();
        match fields.len() {
            0 => drop(fields.insert("metadata.managedFields")),
            1 => {}
            _ => drop(fields.remove(LAST_APPLIED)),
        }
        let is_saved = tally.writes_saved > 0;
        rankings.kinds.count(&self.kind.subject, "", &fields, is_saved);
        rankings.objects.count(&subject, "", &fields, is_saved);
        rankings.writers.count(&self.kind.subject, writer, &fields, is_saved);
        tally.findings.retain(|entry| !self.audit.ignored.contains(&entry.rule.as_str()));
        self.tally.merge(tally);
    }
}

//! Follows the objects of one kind, and judges each change as a write.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use jiff::Timestamp;

use super::changes::{self, FieldChange};
use super::contest::Contests;
use super::noise::Ranking;
use super::writer;
use crate::audit::Audit;
use crate::cluster::kinds::Kind;
use crate::findings::Tally;
use crate::json::bounded::Literal;
use crate::policy::Scope;
use crate::review::Purpose;
use crate::status::{Object, ObjectRef, generation_of};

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
    pub(super) objects: BTreeMap<ObjectRef, Tracked>,
    pub(super) tally: Tally,
    /// How many lists have been started. An object that the latest did not have is gone.
    lists: u32,
}

pub(super) struct Tracked {
    /// As text, which takes a fraction of the memory of a parsed value.
    pub(super) json: Box<str>,
    /// `metadata.generation` and `status.observedGeneration`.
    generations: [Option<i64>; 2],
    /// When one of them last changed, if that was while the object was watched.
    pub(super) generations_changed: Option<Instant>,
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
        self.objects.remove(&ObjectRef { namespace, name, ..self.kind.id.clone() });
    }

    /// Takes an object's new state. With `rankings`, it is the result of exactly one write, which is counted there.
    pub(super) fn update(&mut self, json: String, rankings: Option<&mut Rankings>) {
        let Ok(mut object) = serde_json::from_str::<Object<'_>>(&json) else { return };
        let subject = ObjectRef::of(&object);
        let generations = [object.generation, object.status().and_then(generation_of)];
        let mut generations_changed = rankings.is_some().then(Instant::now);
        let mut contests = Contests::default();
        if let Some(earlier) = self.objects.remove(&subject) {
            generations_changed =
                if earlier.generations == generations { earlier.generations_changed } else { Some(Instant::now()) };
            contests = earlier.contests;
            // The writer sent the stored version, whatever the write then made of it.
            object.resource_version = "".into();
            if let Some(rankings) = rankings {
                self.write(&earlier.json, (&json, &object), &mut contests, rankings);
            }
        }
        self.objects.insert(
            subject,
            Tracked { json: json.into(), generations, generations_changed, contests, list: self.lists },
        );
    }

    fn write(
        &mut self,
        old_json: &str,
        (json, written): (&str, &Object<'_>),
        contests: &mut Contests,
        rankings: &mut Rankings,
    ) {
        let parse = |json| serde_json::from_str(json).map(|Literal(value)| value).unwrap_or_default();
        let (old, new, subject) = (parse(old_json), parse(json), ObjectRef::of(written));
        let changes = changes::between(&old, &new);
        let writer = writer::of(&old, &new, &changes);
        let is_status_write = self.kind.has_subresource && changes.iter().all(FieldChange::is_in_status);

        let Ok(stored) = serde_json::from_str::<Object<'_>>(old_json) else { return };
        let mut review = self.audit.cluster.engine.review(&stored, written, Timestamp::now());
        review.field_manager = Some(writer);
        review.reversals =
            changes.iter().filter_map(|it| contests.turn(&it.place, it.turn.as_ref()?, writer)).collect();
        let mut tally = Tally::of(&review.run(Purpose::Mutate), review.now);
        // The webhook is not asked about other writes, but writers can contest a condition in those too.
        if !is_status_write {
            tally.findings.retain(|it| {
                self.audit.cluster.engine.rules.find(&it.rule).is_ok_and(|rule| rule.scope == Scope::Watch)
            });
            tally.writes_saved = 0;
        }

        let mut fields: BTreeSet<_> = changes.iter().map(|change| change.field.as_str()).collect();
        match fields.len() {
            0 => drop(fields.insert("metadata.managedFields")),
            1 => {}
            _ => drop(fields.remove(LAST_APPLIED)),
        }
        let is_saved = tally.writes_saved > 0;
        rankings.kinds.count(&self.kind.id, "", &fields, is_saved);
        rankings.objects.count(&subject, "", &fields, is_saved);
        rankings.writers.count(&self.kind.id, writer, &fields, is_saved);
        tally.findings.retain(|entry| !self.audit.ignored.contains(&entry.rule.as_str()));
        self.tally.merge(tally);
    }
}

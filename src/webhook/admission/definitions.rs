//! The CRDs that the guard knows, by group and kind, and what each was a moment ago.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use crate::cluster::revisions::Revision;
use crate::schema::{Definition, Schema};

/// How long an API server may go on with a CRD's former schema. Kubernetes gives its own replicas as long.
const SETTLING_TIME: Duration = Duration::from_secs(5);
/// Each costs a review time, so more than this count as one that was not seen.
const MAX_OTHERS: usize = 8;

/// One kind's CRD.
#[derive(Clone)]
pub(super) struct Known {
    pub(super) definition: Arc<Definition>,
    /// `None` for a CRD from a file.
    pub(super) revision: Option<Arc<Revision>>,
    others: Vec<Other>,
}

/// A revision that the API server may be using in place of the known one.
#[derive(Clone)]
enum Other {
    Former(Arc<Definition>),
    Unseen,
}

impl Known {
    pub(super) fn other_schemas(&self, version: &str) -> Vec<Schema<'_>> {
        let schemas = self.others.iter().filter_map(|other| match other {
            Other::Former(definition) => definition.schema(version),
            Other::Unseen => Some(Schema::UNSEEN),
        });
        schemas.collect()
    }

    pub(super) fn has_unseen_change(&self) -> bool {
        self.others.iter().any(|other| matches!(other, Other::Unseen))
    }
}

#[derive(Default)]
pub(super) struct Definitions {
    state: RwLock<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    by_group_and_kind: HashMap<String, HashMap<String, Known>>,
    /// The oldest is first.
    unsettled: VecDeque<Unsettled>,
}

struct Unsettled {
    uid: String,
    other: Other,
    until: Instant,
}

impl Definitions {
    pub(super) fn get(&self, group: &str, kind: &str, now: Instant) -> Option<Known> {
        let state = self.state.read().unwrap_or_else(PoisonError::into_inner);
        let known = state.find(group, kind).map(|known| Known { others: state.others(known, now), ..known.clone() });
        if state.unsettled.front().is_some_and(|oldest| oldest.until <= now) {
            drop(state);
            self.change(|state| state.forget_settled(now));
        }
        known
    }

    pub(super) fn insert(&self, definition: Definition, revision: Option<Revision>, now: Instant) {
        self.change(|state| {
            state.forget_settled(now);
            let former = state.put(definition, revision.clone());
            let Some((former, revision)) = former.zip(revision) else { return };
            // A CRD that was deleted took its objects along, so no write can meet its schema.
            let changes = former.revision.and_then(|former| revision.changes_since(&former)).unwrap_or(0);
            if changes != 0 {
                state.unsettle(&revision, Other::Former(former.definition), now);
            }
            if changes > 1 {
                state.unsettle(&revision, Other::Unseen, now);
            }
        });
    }

    /// Notes that the API server has a revision of `known` that we lack.
    pub(super) fn doubt(&self, known: &Known, now: Instant) -> Known {
        let mut known = known.clone();
        if let Some(revision) = &known.revision {
            self.change(|state| state.unsettle(revision, Other::Unseen, now));
        }
        known.others.push(Other::Unseen);
        known
    }

    pub(super) fn remove(&self, group: &str, kind: &str) {
        self.change(|State { by_group_and_kind: known, .. }| {
            if known.get_mut(group).is_some_and(|kinds| kinds.remove(kind).is_some() && kinds.is_empty()) {
                known.remove(group);
            }
        });
    }

    pub(super) fn replace(&self, definitions: Vec<Definition>) {
        let mut fresh = State::default();
        for definition in definitions {
            fresh.put(definition, None);
        }
        // The old ones are dropped after the lock is released.
        self.change(|state| std::mem::swap(state, &mut fresh));
    }

    /// Ends at the first change after this call, even one before it is awaited.
    pub(super) fn next_change(&self) -> Notified<'_> {
        self.changed.notified()
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.write().unwrap_or_else(PoisonError::into_inner));
        self.changed.notify_waiters();
    }
}

impl State {
    fn find(&self, group: &str, kind: &str) -> Option<&Known> {
        self.by_group_and_kind.get(group)?.get(kind)
    }

    fn others(&self, known: &Known, now: Instant) -> Vec<Other> {
        let is_its_own = |it: &&Unsettled| known.revision.as_ref().is_some_and(|revision| revision.uid == it.uid);
        let current = self.unsettled.iter().filter(is_its_own).filter(|it| it.until > now);
        let others: Vec<_> = current.map(|it| it.other.clone()).take(MAX_OTHERS + 1).collect();
        if others.len() > MAX_OTHERS { vec![Other::Unseen] } else { others }
    }

    /// Returns what was there before.
    fn put(&mut self, definition: Definition, revision: Option<Revision>) -> Option<Known> {
        let (kinds, kind) =
            (self.by_group_and_kind.entry(definition.group.clone()).or_default(), definition.kind.clone());
        kinds
            .insert(kind, Known { definition: definition.into(), revision: revision.map(Arc::new), others: Vec::new() })
    }

    fn unsettle(&mut self, revision: &Revision, other: Other, now: Instant) {
        self.unsettled.push_back(Unsettled { uid: revision.uid.clone(), other, until: now + SETTLING_TIME });
    }

    fn forget_settled(&mut self, now: Instant) {
        self.unsettled.retain(|it| it.until > now);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Applies each `(second, uid, generation)`, and gives the others at `second`: a former generation, or 0 if unseen.
    fn others_after(history: &[(u64, &str, i64)], second: u64) -> Vec<i64> {
        let (definitions, start) = (Definitions::default(), Instant::now());
        for &(second, uid, generation) in history {
            let names = json!({"kind": "Widget", "plural": generation.to_string()});
            let definition = serde_json::from_value(json!({"group": "a.test", "names": names, "versions": []}));
            let revision = Revision { uid: uid.to_owned(), generation };
            definitions.insert(definition.unwrap(), Some(revision), start + Duration::from_secs(second));
        }
        let now = start + Duration::from_secs(second);
        let known = definitions.get("a.test", "Widget", now).unwrap();
        assert!(definitions.state.read().unwrap().unsettled.iter().all(|it| it.until > now), "a settled one is kept");
        let generation = |other: &Other| match other {
            Other::Former(definition) => definition.plural.parse().unwrap(),
            Other::Unseen => 0,
        };
        known.others.iter().map(generation).collect()
    }

    #[test]
    fn each_former_revision_counts_for_five_seconds() {
        let history = [(0, "a", 1), (10, "a", 2), (12, "a", 3)];
        assert_eq!([14, 15, 17].map(|second| others_after(&history, second)), [vec![1, 2], vec![2], vec![]]);
    }

    #[test]
    fn a_new_list_and_a_crd_that_is_created_again_have_nothing_to_settle() {
        assert_eq!(others_after(&[(0, "a", 1), (1, "a", 1)], 1), [0; 0]);
        assert_eq!(others_after(&[(0, "a", 1), (1, "a", 2), (2, "b", 1)], 2), [0; 0]);
    }

    #[test]
    fn skipped_revisions_and_a_flood_of_them_count_as_unseen() {
        assert_eq!(others_after(&[(0, "a", 1), (1, "a", 3)], 1), [1, 0]);
        let flood: Vec<_> = (1..100).map(|generation| (0, "a", generation)).collect();
        assert_eq!(others_after(&flood, 1), [0]);
    }
}

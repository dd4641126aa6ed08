//! The CRDs that the guard knows, by group and kind, and what each was a moment ago.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::cluster::revisions::Revision;
use crate::schema::{Definition, Schema};

/// How long an API server may go on with a CRD's former schema. Kubernetes gives its own replicas as long.
const SETTLING_TIME: Duration = Duration::from_secs(5);
/// Each costs a review time, so only the latest count.
const MAX_FORMER: usize = 8;

/// One kind's CRD.
#[derive(Clone)]
pub(super) struct Known {
    pub(super) definition: Arc<Definition>,
    /// `None` for a CRD from a file.
    pub(super) revision: Option<Arc<Revision>>,
    /// What the API server may still be using.
    former: Vec<Arc<Definition>>,
}

impl Known {
    pub(super) fn other_schemas(&self, version: &str) -> Vec<Schema<'_>> {
        self.former.iter().filter_map(|definition| definition.schema(version)).collect()
    }
}

#[derive(Default)]
pub(super) struct Definitions(RwLock<State>);

#[derive(Default)]
struct State {
    by_group_and_kind: HashMap<String, HashMap<String, Known>>,
    /// The oldest is first.
    replaced: VecDeque<Replaced>,
}

struct Replaced {
    uid: String,
    definition: Arc<Definition>,
    counts_until: Instant,
}

impl Definitions {
    pub(super) fn get(&self, group: &str, kind: &str, now: Instant) -> Option<Known> {
        let state = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let known = state.find(group, kind).map(|known| Known { former: state.former(known, now), ..known.clone() });
        if state.replaced.front().is_some_and(|oldest| oldest.counts_until <= now) {
            drop(state);
            self.change(|state| state.forget_settled(now));
        }
        known
    }

    /// For a kind that is only read, so its former schemas do not matter.
    pub(super) fn current(&self, group: &str, kind: &str) -> Option<Arc<Definition>> {
        let state = self.0.read().unwrap_or_else(PoisonError::into_inner);
        state.find(group, kind).map(|known| Arc::clone(&known.definition))
    }

    /// By the CRD's own name, `PLURAL.GROUP`.
    pub(super) fn named(&self, name: &str) -> Option<Arc<Definition>> {
        let (plural, group) = name.split_once('.')?;
        let state = self.0.read().unwrap_or_else(PoisonError::into_inner);
        state.by_group_and_kind.get(group)?.values().map(|it| &it.definition).find(|it| it.plural == plural).cloned()
    }

    /// The watch has the last word, even with a lower generation: etcd may have been restored.
    pub(super) fn insert(&self, definition: Definition, revision: Option<Revision>, now: Instant) {
        self.change(|state| state.put(definition, revision, now));
    }

    /// Takes a CRD that was read live, unless the watch has overtaken that read or removed the kind.
    pub(super) fn advance(&self, definition: Definition, revision: Revision, now: Instant) {
        self.change(|state| {
            let known = state.find(&definition.group, &definition.kind).and_then(|known| known.revision.as_ref());
            if known.is_some_and(|known| !known.has_reached(&revision)) {
                state.put(definition, Some(revision), now);
            }
        });
    }

    pub(super) fn remove(&self, group: &str, kind: &str) {
        self.change(|State { by_group_and_kind: known, .. }| {
            if known.get_mut(group).is_some_and(|kinds| kinds.remove(kind).is_some() && kinds.is_empty()) {
                known.remove(group);
            }
        });
    }

    pub(super) fn replace(&self, definitions: Vec<Definition>, now: Instant) {
        let mut fresh = State::default();
        for definition in definitions {
            fresh.put(definition, None, now);
        }
        // The old ones are dropped after the lock is released.
        self.change(|state| std::mem::swap(state, &mut fresh));
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner));
    }
}

impl State {
    fn find(&self, group: &str, kind: &str) -> Option<&Known> {
        self.by_group_and_kind.get(group)?.get(kind)
    }

    /// By uid: a CRD that was deleted took its objects along, so no write can meet its schema.
    fn former(&self, known: &Known, now: Instant) -> Vec<Arc<Definition>> {
        let is_its_own = |it: &&Replaced| known.revision.as_ref().is_some_and(|revision| revision.uid == it.uid);
        let counting = self.replaced.iter().rev().filter(is_its_own).filter(|it| it.counts_until > now);
        counting.map(|it| Arc::clone(&it.definition)).take(MAX_FORMER).collect()
    }

    fn put(&mut self, definition: Definition, revision: Option<Revision>, now: Instant) {
        self.forget_settled(now);
        let kinds = self.by_group_and_kind.entry(definition.group.clone()).or_default();
        let known = Known { definition: definition.into(), revision: revision.map(Arc::new), former: Vec::new() };
        let old =
            kinds.insert(known.definition.kind.clone(), known.clone()).filter(|old| old.revision != known.revision);
        if let Some(Known { definition, revision: Some(revision), .. }) = old {
            let counts_until = now + SETTLING_TIME;
            self.replaced.push_back(Replaced { uid: revision.uid.clone(), definition, counts_until });
        }
    }

    fn forget_settled(&mut self, now: Instant) {
        self.replaced.retain(|it| it.counts_until > now);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Its plural is its generation.
    fn crd(uid: &str, generation: i64) -> (Definition, Revision) {
        let names = json!({"kind": "Widget", "plural": generation.to_string()});
        let definition = serde_json::from_value(json!({"group": "a.test", "names": names, "versions": []}));
        (definition.unwrap(), Revision { uid: uid.to_owned(), generation })
    }

    /// The current generation, and then the former ones.
    fn generations(definitions: &Definitions, now: Instant) -> Vec<i64> {
        let known = definitions.get("a.test", "Widget", now).into_iter();
        let all = known.flat_map(|known| [known.definition].into_iter().chain(known.former));
        all.map(|definition| definition.plural.parse().unwrap()).collect()
    }

    /// The generations at `second`, when the watch has brought each `(second, uid, generation)`.
    fn after(history: &[(u64, &str, i64)], second: u64) -> Vec<i64> {
        let (definitions, start) = (Definitions::default(), Instant::now());
        for &(second, uid, generation) in history {
            let (definition, revision) = crd(uid, generation);
            definitions.insert(definition, Some(revision), start + Duration::from_secs(second));
        }
        let now = start + Duration::from_secs(second);
        let generations = generations(&definitions, now);
        assert!(definitions.0.read().unwrap().replaced.iter().all(|it| it.counts_until > now), "a settled one is kept");
        generations
    }

    #[test]
    fn each_former_revision_counts_for_five_seconds() {
        let history = [(0, "a", 1), (10, "a", 2), (12, "a", 3)];
        assert_eq!([14, 15, 17].map(|second| after(&history, second)), [vec![3, 2, 1], vec![3, 2], vec![3]]);
    }

    #[test]
    fn a_new_list_and_a_crd_that_is_created_again_have_nothing_to_settle() {
        assert_eq!(after(&[(0, "a", 1), (1, "a", 1)], 1), [1]);
        assert_eq!(after(&[(0, "a", 1), (1, "a", 2), (2, "b", 1)], 2), [1]);
    }

    #[test]
    fn of_a_flood_of_revisions_the_latest_count() {
        let flood: Vec<_> = (1..=100).map(|generation| (0, "a", generation)).collect();
        assert_eq!(after(&flood, 1), (92..=100).rev().collect::<Vec<_>>());
    }

    #[test]
    fn a_live_read_only_moves_a_known_kind_forward_and_the_watch_may_move_it_back() {
        let (definitions, now) = (Definitions::default(), Instant::now());
        let read = |generation| {
            let (definition, revision) = crd("a", generation);
            definitions.advance(definition, revision, now);
            generations(&definitions, now)
        };
        assert!(read(1).is_empty());
        let (definition, revision) = crd("a", 2);
        definitions.insert(definition, Some(revision), now);
        assert_eq!([read(1), read(3)], [vec![2], vec![3, 2]]);
        assert_eq!(after(&[(0, "a", 3), (1, "a", 2)], 1), [2, 3]);
    }
}

//! What the webhook remembers from one review of an object to the next. The core is told, and keeps nothing.
//!
//! Each replica has its own, and forgets it on a restart. That only delays giving way by a few more writes.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::{SignedDuration, Timestamp};

use crate::engine::review::{History, MAX_DENIALS, Outcome, Purpose, RepairId, Review};
use crate::engine::rule::Undoing;
use crate::model::status::Object;
use crate::policy::Mode;

/// A repair is left out once the writer has sent the value that it replaced this many more times.
pub(crate) const MAX_REPEATS: u8 = 6;
/// Writes that are further apart come from a timer, not from a controller that our repair has woken.
const LOOP_PAUSE: SignedDuration = SignedDuration::from_secs(20);
const IMMEDIATE: SignedDuration = SignedDuration::from_secs(1);
/// Longer than any controller's back-off or resync period.
const DENIAL_LIFETIME: SignedDuration = SignedDuration::from_hours(24);
const MAX_ENTRIES: usize = 50_000;

#[derive(Default)]
pub(crate) struct Memory {
    hasher: RandomState,
    /// By object: the generation, and the denials at it.
    denials: Mutex<ExpiringMap<(Option<i64>, u8)>>,
    /// By object, generation and place: the value last sent, and how often a value was sent again.
    repairs: Mutex<ExpiringMap<(u64, u8)>>,
    /// By object: the stored version and the written status of the last write that was saved.
    saved: Mutex<ExpiringMap<u64>>,
}

impl Memory {
    /// Runs `review` in the light of the earlier writes to its object. A dry run leaves no trace.
    pub(crate) fn review(&self, review: &Review<'_>, purpose: Purpose, is_dry_run: bool) -> Outcome {
        if review.policy.mode != Mode::Enforce {
            return review.run(purpose);
        }
        let (mut history, mut outcome) = (History::default(), review.run(purpose));
        if outcome.would_deny() {
            history.denials = self.denials(review, is_dry_run);
            if history.denials >= MAX_DENIALS {
                outcome = review.run_after(purpose, history);
            }
        }
        // Leaving one repair out can bring another into play.
        let (mut seen, mut undone) = (BTreeSet::new(), BTreeSet::new());
        loop {
            let new = outcome.stored_repairs.iter().filter(|repair| seen.insert(repair.place));
            let more: Vec<_> = new.filter(|repair| self.is_undone(review, **repair, is_dry_run)).collect();
            if more.is_empty() {
                return outcome;
            }
            undone.extend(more);
            outcome = review.run_after(purpose, History { undone: &undone, ..history });
        }
    }

    /// Whether a write that was repaired to nothing only repeats the last such write. Without the guard, that one would
    /// have been stored and this one not.
    pub(crate) fn is_resend(&self, review: &Review<'_>) -> bool {
        let write = self.hasher.hash_one((&review.stored.resource_version, review.written.status_text()));
        let mut saved = lock(&self.saved);
        let last = saved.entry(self.key(review.stored, ()), review.now, LOOP_PAUSE);
        last.is_some_and(|last| std::mem::replace(last, write) == write)
    }

    /// Counts a denial, and says how many came before it. What cannot be counted must not be denied.
    fn denials(&self, review: &Review<'_>, is_dry_run: bool) -> u8 {
        let (key, generation) = (self.key(review.stored, ()), review.stored.generation);
        let count = |(at, count): (Option<i64>, u8)| if at == generation { count } else { 0 };
        let mut denials = lock(&self.denials);
        if is_dry_run {
            return denials.get(key, review.now, DENIAL_LIFETIME).map_or(0, count);
        }
        let Some(entry) = denials.entry(key, review.now, DENIAL_LIFETIME) else { return MAX_DENIALS };
        let before = count(*entry);
        *entry = (generation, before.saturating_add(1));
        before
    }

    /// Only a repeated value counts: without the guard, its writer would have found that value stored.
    fn is_undone(&self, review: &Review<'_>, repair: RepairId, is_dry_run: bool) -> bool {
        let key = self.key(review.stored, (review.stored.generation, repair.place));
        let mut repairs = lock(&self.repairs);
        let pause = match repair.undoing {
            Undoing::Loop => LOOP_PAUSE,
            Undoing::LoopIfImmediate => IMMEDIATE,
            Undoing::Harmless => return false,
        };
        let (last, repeats) = repairs.get(key, review.now, pause).unwrap_or_default();
        let repeats = repeats.saturating_add((last == repair.sent).into());
        if !is_dry_run && let Some(entry) = repairs.entry(key, review.now, LOOP_PAUSE) {
            *entry = (repair.sent, repeats);
        }
        last == repair.sent && repeats >= MAX_REPEATS
    }

    fn key(&self, object: &Object<'_>, more: impl Hash) -> u64 {
        self.hasher.hash_one((object.group(), &object.kind, &object.namespace, &object.name, &object.uid, more))
    }
}

fn lock<T>(table: &Mutex<T>) -> MutexGuard<'_, T> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A bounded map whose entries expire. A full one refuses new keys: were it to evict, enough objects that take turns
/// would each be forgotten before their count was reached.
#[derive(Default)]
struct ExpiringMap<T> {
    entries: HashMap<u64, (Timestamp, T)>,
    pruned: Timestamp,
}

impl<T: Copy + Default> ExpiringMap<T> {
    fn get(&self, key: u64, now: Timestamp, lifetime: SignedDuration) -> Option<T> {
        self.entries.get(&key).filter(|(used, _)| now.duration_since(*used) <= lifetime).map(|(_, value)| *value)
    }

    fn entry(&mut self, key: u64, now: Timestamp, lifetime: SignedDuration) -> Option<&mut T> {
        if now.duration_since(self.pruned).abs() > LOOP_PAUSE {
            self.entries.retain(|_, (used, _)| now.duration_since(*used) <= lifetime);
            self.pruned = now;
        }
        if self.entries.len() >= MAX_ENTRIES && !self.entries.contains_key(&key) {
            return None;
        }
        let value = self.get(key, now, lifetime).unwrap_or_default();
        Some(&mut self.entries.entry(key).insert_entry((now, value)).into_mut().1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_keeps_its_counts_and_makes_room_as_they_expire() {
        let (mut table, start) = (ExpiringMap::<u8>::default(), Timestamp::now());
        let taken = (0..60_000).filter(|key| table.entry(*key, start, LOOP_PAUSE).map(|it| *it = 7).is_some()).count();
        assert_eq!((taken, table.entry(0, start, LOOP_PAUSE).copied()), (MAX_ENTRIES, Some(7)));
        let later = start + SignedDuration::from_mins(1);
        assert_eq!((table.entry(59_999, later, LOOP_PAUSE).copied(), table.entries.len()), (Some(0), 1));
    }
}

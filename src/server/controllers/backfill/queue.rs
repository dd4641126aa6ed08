//! Which object backfill looks at next.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::client::watch::ObjectKey;

/// How often a run's children are read, and the first pause after a patch that changed nothing.
const RETRY: Duration = Duration::from_secs(5);
/// The pause doubles this often, to about an hour and a half.
const MAX_DOUBLINGS: u32 = 10;

/// What an empty patch would do to an object.
#[derive(Default)]
pub(super) struct Preview {
    /// A digest of the repairs, the object's generation and the policies; `None` if there is nothing to repair.
    pub(super) repairs: Option<u64>,
    /// It is a finished run whose completion time depends on its children.
    pub(super) needs_children: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    objects: HashMap<ObjectKey, QueuedObject>,
    /// Ordinary objects at index 0, and finished runs at 1, so that a backlog does not delay a run's completion time.
    lines: [BTreeSet<(Instant, ObjectKey)>; 2],
}

#[derive(Default)]
struct QueuedObject {
    due: Option<Instant>,
    attempts: u32,
    /// A digest of the repairs that our last patch stored. If they are needed again, the controller has undone them,
    /// and patching again would start a loop.
    stored: Option<u64>,
}

impl Queue {
    pub(super) fn see(&mut self, key: &ObjectKey, preview: &Preview, now: Instant) {
        if preview.repairs.is_none() && !self.objects.contains_key(key) {
            return;
        }
        let state = self.objects.entry(key.clone()).or_default();
        if preview.repairs.is_none() || state.stored == preview.repairs {
            self.schedule(key, None);
        } else if state.due.is_none() {
            // Replicas spread their turns differently, so that they seldom patch the same object at once.
            let spread = Duration::from_millis(fastrand::u64(..1000));
            self.schedule(key, Some((now + spread, preview.needs_children)));
        }
    }

    /// The object comes up again after a pause that grows, unless [`Self::done`] or [`Self::wait`] says otherwise.
    pub(super) fn next(&mut self, now: Instant) -> Option<ObjectKey> {
        let first_due = |is_run: bool| {
            Some((self.lines[usize::from(is_run)].first().filter(|(due, _)| *due <= now)?.1.clone(), is_run))
        };
        let (key, is_run) = first_due(true).or_else(|| first_due(false))?;
        let state = self.objects.get_mut(&key)?;
        let pause = RETRY * (1 << state.attempts.min(MAX_DOUBLINGS));
        state.attempts += 1;
        self.schedule(&key, Some((now + pause, is_run)));
        Some(key)
    }

    /// There was nothing to repair, which for a run means that its children have not finished.
    pub(super) fn wait(&mut self, key: &ObjectKey, preview: &Preview, now: Instant) {
        self.objects.entry(key.clone()).and_modify(|state| state.attempts = 0);
        self.schedule(key, preview.needs_children.then_some((now + RETRY, true)));
    }

    pub(super) fn done(&mut self, key: &ObjectKey, preview: &Preview) {
        self.objects.entry(key.clone()).and_modify(|state| (state.attempts, state.stored) = (0, preview.repairs));
        self.schedule(key, None);
    }

    pub(super) fn forget(&mut self, key: &ObjectKey) {
        self.schedule(key, None);
        self.objects.remove(key);
    }

    fn schedule(&mut self, key: &ObjectKey, turn: Option<(Instant, bool)>) {
        let Some(state) = self.objects.get_mut(key) else { return };
        if let Some(due) = std::mem::replace(&mut state.due, turn.map(|(due, _)| due)) {
            for line in &mut self.lines {
                line.remove(&(due, key.clone()));
            }
        }
        if let Some((due, is_run)) = turn {
            self.lines[usize::from(is_run)].insert((due, key.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> ObjectKey {
        ObjectKey::new(None, name)
    }

    fn needing(needs_children: bool) -> Preview {
        Preview { repairs: Some(1), needs_children }
    }

    #[test]
    fn a_run_goes_before_a_backlog_and_is_polled_until_it_is_done() {
        let (mut queue, start) = (Queue::default(), Instant::now());
        (0..1000).for_each(|number| queue.see(&key(&number.to_string()), &needing(false), start));
        queue.see(&key("run"), &needing(true), start + RETRY);
        for turn in 2..9 {
            assert_eq!(queue.next(start + RETRY * turn), Some(key("run")));
            queue.wait(&key("run"), &needing(true), start + RETRY * turn);
        }
        (0..1000).for_each(|number| queue.forget(&key(&number.to_string())));
        queue.forget(&key("run"));
        assert!(queue.objects.is_empty() && queue.next(start + RETRY * 99).is_none());
    }

    #[test]
    fn a_patch_that_changes_nothing_backs_off_and_one_that_was_undone_is_not_sent_again() {
        let (mut queue, start) = (Queue::default(), Instant::now());
        queue.see(&key("a"), &needing(false), start);
        let turns: Vec<_> =
            (1..80).filter(|second| queue.next(start + Duration::from_secs(*second)).is_some()).collect();
        assert_eq!(turns, [1, 6, 16, 36, 76]);

        queue.done(&key("a"), &needing(false));
        queue.see(&key("a"), &Preview::default(), start);
        queue.see(&key("a"), &needing(false), start);
        assert_eq!(queue.next(start + RETRY), None);
        queue.see(&key("a"), &Preview { repairs: Some(2), ..needing(false) }, start);
        assert_eq!(queue.next(start + RETRY), Some(key("a")));
    }
}

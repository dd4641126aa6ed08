//! Which object backfill looks at next.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::client::watch::ObjectKey;

/// How often a run's children are read, and the first pause after a patch that changed nothing.
const RETRY: Duration = Duration::from_secs(5);
/// The pause doubles this often, to about an hour and a half.
const MAX_DOUBLINGS: u32 = 10;
/// A controller that undoes a repair does so within this time.
const REACTION_TIME: Duration = Duration::from_secs(30);

/// What an empty patch would do to an object.
#[derive(Default)]
pub(super) struct Preview {
    pub(super) generation: Option<i64>,
    /// A digest of what the controller says.
    pub(super) own_status: u64,
    /// A digest of the repairs; `None` if there is nothing to repair.
    pub(super) repairs: Option<u64>,
    /// After this long with no word from the controller, there is more to do.
    pub(super) settles_in: Option<Duration>,
    /// It is a finished run whose completion time depends on its children.
    pub(super) needs_children: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    objects: HashMap<ObjectKey, QueuedObject>,
    /// A backlog is at index 0. Finished runs and fresh edits, which somebody waits for, are at 1 and go first.
    lines: [BTreeSet<(Instant, ObjectKey)>; 2],
}

#[derive(Default)]
struct QueuedObject {
    generation: Option<i64>,
    due: Option<Instant>,
    settles_at: Option<Instant>,
    attempts: u32,
    /// When our last patch was stored, with the digests of its repairs and of the controller's status.
    stored: Option<(Instant, Option<u64>, u64)>,
}

impl Queue {
    pub(super) fn see(&mut self, key: &ObjectKey, preview: &Preview, now: Instant) {
        if preview.repairs.is_none() && preview.settles_in.is_none() && !self.objects.contains_key(key) {
            return;
        }
        if self.objects.get(key).is_some_and(|known| known.generation != preview.generation) {
            self.forget(key);
        }
        let state = self.objects.entry(key.clone()).or_default();
        state.generation = preview.generation;
        let is_fresh_edit = state.settles_at.is_none() && preview.settles_in.is_some_and(|it| !it.is_zero());
        state.settles_at = preview.settles_in.map(|left| state.settles_at.unwrap_or(now + left));
        // The same repairs for the same status mean that the controller has undone them. A patch would start a loop.
        let is_undone =
            state.stored.is_some_and(|(_, repairs, own)| (repairs, own) == (preview.repairs, preview.own_status));
        let is_answered = state.stored.is_some_and(|(at, ..)| now < at + pause(state.attempts) + REACTION_TIME);
        if let Some((_, repairs, _)) = state.stored.as_mut().filter(|(.., own)| *own != preview.own_status) {
            *repairs = None;
        }
        let turn = match (preview.repairs.filter(|_| !is_undone), state.settles_at) {
            (None, None) => None,
            (None, Some(at)) if is_fresh_edit || state.due.is_none() => Some((at, at > now)),
            (Some(_), _) if state.due.is_none() || state.due == state.settles_at => {
                state.attempts = if is_answered { state.attempts } else { 0 };
                // Replicas spread their turns differently, so that they seldom patch the same object at once.
                let spread = Duration::from_millis(fastrand::u64(..1000));
                let wait = state.attempts.checked_sub(2).map_or(spread, pause);
                Some((now + wait, preview.needs_children || is_fresh_edit))
            }
            _ => return,
        };
        self.schedule(key, turn);
    }

    /// Whether the generation of `preview` has gone unanswered for long enough.
    pub(super) fn has_settled(&self, key: &ObjectKey, preview: &Preview, now: Instant) -> bool {
        let state =
            self.objects.get(key).filter(|it| it.generation == preview.generation && preview.settles_in.is_some());
        state.and_then(|it| it.settles_at).is_some_and(|at| at <= now)
    }

    /// The object comes up again after a pause that grows, unless [`Self::done`] or [`Self::wait`] says otherwise.
    pub(super) fn next(&mut self, now: Instant) -> Option<ObjectKey> {
        let first_due = |is_urgent: bool| {
            Some((self.lines[usize::from(is_urgent)].first().filter(|(due, _)| *due <= now)?.1.clone(), is_urgent))
        };
        let (key, is_urgent) = first_due(true).or_else(|| first_due(false))?;
        let state = self.objects.get_mut(&key)?;
        let pause = pause(state.attempts);
        state.attempts += 1;
        self.schedule(&key, Some((now + pause, is_urgent)));
        Some(key)
    }

    /// There was nothing to repair yet: a run's children have not finished, or an edit has not settled.
    pub(super) fn wait(&mut self, key: &ObjectKey, preview: &Preview, now: Instant) {
        let Some(state) = self.objects.get_mut(key) else { return };
        state.attempts = 0;
        let turn = if preview.needs_children { Some(now + RETRY) } else { state.settles_at.filter(|at| *at > now) };
        self.schedule(key, turn.map(|at| (at, true)));
    }

    /// The watch will show what is still to do.
    pub(super) fn done(&mut self, key: &ObjectKey, preview: &Preview, now: Instant) {
        self.objects
            .entry(key.clone())
            .and_modify(|state| state.stored = Some((now, preview.repairs, preview.own_status)));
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
        if let Some((due, is_urgent)) = turn {
            self.lines[usize::from(is_urgent)].insert((due, key.clone()));
        }
    }
}

fn pause(attempts: u32) -> Duration {
    RETRY * (1 << attempts.min(MAX_DOUBLINGS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> ObjectKey {
        ObjectKey::new(None, name)
    }

    fn needing(needs_children: bool) -> Preview {
        Preview { repairs: Some(1), needs_children, ..Preview::default() }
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

        queue.done(&key("a"), &needing(false), start);
        queue.see(&key("a"), &Preview::default(), start);
        queue.see(&key("a"), &needing(false), start);
        assert_eq!(queue.next(start + RETRY), None);
        queue.see(&key("a"), &Preview { generation: Some(2), ..needing(false) }, start);
        assert_eq!(queue.next(start + RETRY), Some(key("a")));
    }

    #[test]
    fn a_controller_that_answers_each_patch_with_news_is_patched_ever_less_often() {
        let (mut queue, start, mut patches) = (Queue::default(), Instant::now(), 0);
        for now in (0..3600).map(|second| start + Duration::from_secs(second)) {
            let preview = Preview { own_status: patches, ..needing(false) };
            queue.see(&key("a"), &preview, now);
            if queue.next(now).is_some() {
                queue.done(&key("a"), &preview, now);
                patches += 1;
            }
        }
        assert_eq!(patches, 11);
    }

    #[test]
    fn an_edit_settles_after_its_own_time_and_before_a_backlog() {
        let (mut queue, start) = (Queue::default(), Instant::now());
        (0..1000).for_each(|number| queue.see(&key(&number.to_string()), &needing(false), start));
        let edited =
            |generation| Preview { generation: Some(generation), settles_in: Some(RETRY * 2), ..Preview::default() };
        queue.see(&key("a"), &edited(2), start);
        queue.see(&key("a"), &edited(3), start + RETRY);
        queue.see(&key("a"), &edited(3), start + RETRY * 2);
        assert!(
            queue.next(start + RETRY * 2) != Some(key("a"))
                && !queue.has_settled(&key("a"), &edited(3), start + RETRY * 2)
        );
        assert_eq!(queue.next(start + RETRY * 3), Some(key("a")));
        assert_eq!([3, 4].map(|it| queue.has_settled(&key("a"), &edited(it), start + RETRY * 3)), [true, false]);
    }
}

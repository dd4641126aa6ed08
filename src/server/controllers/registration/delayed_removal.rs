//! Adds at once and removes late, so that replicas with different views agree on what to write.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// An item that is published but not wanted may be a peer's news, or something that a peer still needs.
pub(super) struct DelayedRemoval<T> {
    grace: Duration,
    unwanted_since: BTreeMap<T, Instant>,
}

impl<T: Clone + Ord> DelayedRemoval<T> {
    pub(super) fn new(grace: Duration) -> Self {
        Self { grace, unwanted_since: BTreeMap::new() }
    }

    /// What should be published at `now`.
    pub(super) fn merge(&mut self, wanted: &BTreeSet<T>, published: &BTreeSet<T>, now: Instant) -> BTreeSet<T> {
        let since = |item: &T| (item.clone(), self.unwanted_since.get(item).copied().unwrap_or(now));
        self.unwanted_since = published.difference(wanted).map(since).collect();
        let lingering = self.unwanted_since.iter().filter(|(_, since)| now.duration_since(**since) < self.grace);
        lingering.map(|(item, _)| item).chain(wanted).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unwanted_item_goes_only_after_an_unbroken_grace() {
        let start = Instant::now();
        let mut lingering = DelayedRemoval::new(Duration::from_secs(10));
        let mut merge = |wanted: &str, published: &str, seconds| {
            let now = start + Duration::from_secs(seconds);
            String::from_iter(lingering.merge(&wanted.chars().collect(), &published.chars().collect(), now))
        };
        assert_eq!(merge("a", "b", 0), "ab");
        assert_eq!(merge("ab", "ab", 5), "ab");
        assert_eq!(merge("a", "ab", 6), "ab");
        assert_eq!(merge("a", "ab", 15), "ab");
        assert_eq!(merge("a", "ab", 16), "a");
    }
}

//! What a condition's type says about the meaning of True: `Ready=True` is good, and `Degraded=True` is not.

/// A type that ends in one of these reports a failure when it is True.
const FAILURES: [&str; 27] = [
    "aborted",
    "blocked",
    "broken",
    "conflict",
    "conflicted",
    "conflicts",
    "degraded",
    "denied",
    "disconnected",
    "error",
    "errored",
    "errors",
    "exceeded",
    "expired",
    "failed",
    "failing",
    "failure",
    "faulted",
    "invalid",
    "lost",
    "pressure",
    "rejected",
    "stalled",
    "unavailable",
    "unhealthy",
    "unreachable",
    "unschedulable",
];
/// So does one that starts with one of these, such as `FailedToPull`.
const LEADING_FAILURES: [&str; 3] = ["cannot", "failed", "invalid"];
/// True is neither success nor failure for these.
const ACTIVITIES: [&str; 11] = [
    "deleting",
    "deprecated",
    "paused",
    "pending",
    "progressing",
    "reconciling",
    "suspended",
    "terminating",
    "updating",
    "upgrading",
    "warning",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Polarity {
    /// `Ready`, `Synced`, and any type that is not known.
    GoodWhenTrue,
    /// `Degraded`, `FetchFailed`, `NotReady`.
    BadWhenTrue,
    /// `Reconciling`, `Paused`.
    Neutral,
}

impl Polarity {
    pub(crate) fn of(type_name: &str) -> Self {
        let words = words(type_name);
        let is_in = |word: Option<&&str>, list: &[&str]| {
            word.is_some_and(|word| list.iter().any(|known| known.eq_ignore_ascii_case(word)))
        };
        let names_a_failure = is_in(words.last(), &FAILURES) || is_in(words.first(), &LEADING_FAILURES);
        let has = |negation| words.iter().any(|word| word.eq_ignore_ascii_case(negation));
        if names_a_failure {
            if has("no") || has("not") { Self::GoodWhenTrue } else { Self::BadWhenTrue }
        } else if is_in(words.last(), &ACTIVITIES) {
            Self::Neutral
        } else if has("not") {
            Self::BadWhenTrue
        } else {
            Self::GoodWhenTrue
        }
    }
}

/// The words of `example.com/FetchFailed` are `Fetch` and `Failed`.
fn words(type_name: &str) -> Vec<&str> {
    let name = type_name.rsplit('/').next().unwrap_or_default();
    let mut words = Vec::new();
    for part in name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|part| !part.is_empty()) {
        let is_lower = |at: usize| part.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
        let mut start = 0;
        for at in (1..part.len()).filter(|at| !is_lower(*at) && (is_lower(at - 1) || is_lower(at + 1))) {
            words.push(&part[start..at]);
            start = at;
        }
        words.push(&part[start..]);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Polarity::{self, BadWhenTrue, GoodWhenTrue, Neutral};

    #[test]
    fn a_type_is_read_word_by_word() {
        for (polarity, types) in [
            (BadWhenTrue, "Stalled degraded FetchFailed DNSError NotReady FailedToPull a.io/DiskPressure SYNC_FAILED"),
            (GoodWhenTrue, "Ready NoErrors NotDegraded FailureDomainsReady IncomingPeering Notified Terror é"),
            (Neutral, "Reconciling ReconciliationPaused Pending"),
        ] {
            let wrong: Vec<_> = types.split(' ').filter(|name| Polarity::of(name) != polarity).collect();
            assert!(wrong.is_empty(), "{wrong:?} should be {polarity:?}");
        }
    }
}

//! What a condition's type says about the meaning of True: `Ready=True` is good, and `Degraded=True` is not.

use super::words::{self, Words};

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
    pub(crate) fn of(type_name: &str, known: &Words) -> Self {
        let words = words::of_type(type_name);
        let (first, last) = (words.first(), words.last());
        let names_a_failure = known.failure.has(last)
            || known.failure_type.has(last)
            || (known.leading_failure.has(first) && !known.ready.has(last));
        // `ScalingUp` and `WaitingForPods`, but not `ScalingActive`.
        let is_outcome = last.is_some_and(|word| word != "up") && (known.ready.has(last) || known.finished.has(last));
        let names_an_activity = known.working.has(first) && !is_outcome;
        if names_a_failure {
            if known.negation.has_any(&words) { Self::GoodWhenTrue } else { Self::BadWhenTrue }
        } else if names_an_activity
            || [&known.working, &known.suspended, &known.notice].iter().any(|list| list.has(last))
        {
            Self::Neutral
        } else if words.iter().rev().skip(1).any(|word| word == "not") {
            Self::BadWhenTrue
        } else {
            Self::GoodWhenTrue
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Polarity::{self, BadWhenTrue, GoodWhenTrue, Neutral};
    use crate::model::status::words::WORDS;

    #[test]
    fn a_type_is_read_word_by_word() {
        for (polarity, types) in [
            (BadWhenTrue, "Stalled degraded FetchFailed DNSError NotReady FailedToPull a.io/DiskPressure SYNC_FAILED"),
            (
                GoodWhenTrue,
                "Ready ErrorBudgetAvailable NoErrors NotDegraded FailureDomainsReady IncomingPeering ScalingActive Notified Terror é",
            ),
            (Neutral, "Reconciling ReconciliationPaused Pending ScalingUp RollingUpdate Drifted"),
        ] {
            let wrong: Vec<_> = types.split(' ').filter(|name| Polarity::of(name, &WORDS) != polarity).collect();
            assert!(wrong.is_empty(), "{wrong:?} should be {polarity:?}");
        }
    }
}

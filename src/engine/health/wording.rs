//! What a reason or a state says, word by word.

use super::Health;
use crate::model::status::words::{self, Words};
use crate::policy::Policy;

/// The meaning that the policy gives this exact text.
fn by_policy(text: &str, policy: &Policy) -> Option<Health> {
    let spec = &policy.health.spec;
    let lists = [
        (&spec.failed_when, Health::Failed),
        (&spec.suspended_when, Health::Suspended),
        (&spec.working_when, Health::Working),
        (&spec.ready_when, Health::Ready),
    ];
    let has_it = |list: &Option<Vec<String>>| list.iter().flatten().any(|it| it.eq_ignore_ascii_case(text.trim()));
    lists.into_iter().find(|(list, _)| has_it(list)).map(|(_, health)| health)
}

/// A reason such as `ReconcileError` or `WaitingForPods`.
pub(super) fn of_reason(text: &str, known: &Words, policy: &Policy) -> Health {
    by_policy(text, policy).unwrap_or_else(|| of_words(&words::split(text), known))
}

/// A state such as `UpdateFailed`, `green` or `Waiting for pods`.
pub(crate) fn of_state(text: &str, is_run: bool, known: &Words, policy: &Policy) -> Health {
    if let Some(health) = by_policy(text, policy) {
        return health;
    }
    let words = words::split(text);
    let only = words.first().filter(|_| words.len() == 1);
    let after_not = words.iter().position(|word| word == "not" || word == "non").map(|at| words.get(at + 1));
    match (of_words(&words, known), after_not) {
        _ if known.failure_state.has(only) => Health::Failed,
        _ if known.working_state.has(only) => Health::Working,
        (Health::Unknown, Some(Some(word))) if !is_harmless_to_deny(word, known) => Health::Failed,
        (Health::Ready, _) if is_run && words.iter().any(|word| word == "running" || word == "active") => {
            Health::Working
        }
        (health, _) => health,
    }
}

/// As in `NotRequired` and `NotDegraded`.
fn is_harmless_to_deny(word: &String, known: &Words) -> bool {
    [&known.optional, &known.failure, &known.working, &known.suspended].iter().any(|list| list.has(Some(word)))
        || (word.ends_with("ing") && !known.ready.has(Some(word)))
}

fn of_words(words: &[String], known: &Words) -> Health {
    let not_required = words.windows(2).any(|pair| pair[0] == "not" && known.required.has(pair.get(1)));
    // What follows a negation means the opposite, as in `NoErrors` and `NotPaused`.
    let affirmed = &words[..words.iter().position(|word| known.negation.has(Some(word))).unwrap_or(words.len())];
    let is_good = |words| known.ready.has_any(words) || known.finished.has_any(words);
    let is_gerund =
        |word: &String| word.ends_with("ing") && !known.ready.has(Some(word)) && !known.notice.has(Some(word));
    if not_required || known.failure.has_any(affirmed) || known.leading_failure.has_any(affirmed) {
        Health::Failed
    } else if known.suspended.has_any(affirmed) {
        Health::Suspended
    } else if known.finished.has(affirmed.last()) && affirmed.len() == words.len() {
        Health::Ready
    } else if known.working.has_any(affirmed) || affirmed.first().is_some_and(is_gerund) {
        Health::Working
    } else if is_good(affirmed) && affirmed.len() == words.len() {
        Health::Ready
    } else {
        Health::Unknown
    }
}

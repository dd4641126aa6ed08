//! What one condition says about health.

use super::{Health, Signal, wording};
use crate::model::status::words::{self, Words};
use crate::model::status::{ConditionStatus, Entry, MESSAGE, Polarity, REASON, SEVERITY};
use crate::policy::Policy;

pub(super) fn signal(condition: Entry<'_>, known: &Words, policy: &Policy) -> Option<Signal> {
    let (name, vocabulary) = (words::of_type(condition.type_name), &policy.vocabulary);
    let (last, is_summary) = (name.last(), policy.is_summary(condition.type_name));
    let chosen = vocabulary.own_polarity(condition.type_name);
    let polarity = chosen.unwrap_or_else(|| Polarity::of(condition.type_name, known));
    let reason = wording::of_reason(condition.text(REASON), known, policy);

    // A value such as `Error` in place of False says how things are, whatever the type.
    let word = condition.raw_status.as_str().filter(|word| !word.eq_ignore_ascii_case("false"));
    let is_failure_word = |word| match vocabulary.status(condition.raw_status) {
        Some(status) => status == ConditionStatus::False,
        None => wording::of_state(word, false, known, policy) == Health::Failed,
    };
    if word.is_some_and(is_failure_word) {
        return Some(Signal::Failed);
    }

    let is_verdict = chosen.is_some() || known.verdict_type.has(last) || known.failure.has(last);
    let is_telling = is_summary || is_verdict || known.health_type.has(last) || known.progress_type.has(last);
    let pending = if is_summary { Signal::Working } else { Signal::Pending };
    match (polarity, vocabulary.status_of(condition)) {
        // Knative and Cluster API mark what is no trouble with this severity.
        _ if condition.text(SEVERITY) == "Info" && !is_summary => None,
        (Polarity::BadWhenTrue, Some(ConditionStatus::True)) => match reason {
            // `NotReady=True` is how some controllers start.
            Health::Working if chosen.is_none() && !known.failure.has_any(&name) => Some(Signal::Working),
            _ => Some(Signal::Failed),
        },
        (Polarity::Neutral, Some(ConditionStatus::True)) if known.suspended.has(last) => Some(Signal::Suspended),
        (Polarity::Neutral, Some(ConditionStatus::True)) if known.working.has(last) && reason != Health::Ready => {
            // kstatus gives `Reconciling` a fixed meaning. Others, such as `Progressing`, often stay True for good.
            Some(if condition.type_name == "Reconciling" { Signal::Working } else { Signal::Pending })
        }
        (Polarity::Neutral, Some(ConditionStatus::False)) => {
            (known.working.has(last) && reason == Health::Failed).then_some(Signal::Failed)
        }
        (Polarity::GoodWhenTrue, Some(ConditionStatus::True)) => match reason {
            Health::Failed if known.finished.has(last) => Some(Signal::Failed),
            _ if is_summary && condition.type_name == "Ready" => Some(Signal::OwnReady),
            _ if is_summary => Some(Signal::SummaryReady),
            _ => is_telling.then_some(Signal::PartReady),
        },
        (Polarity::GoodWhenTrue, Some(ConditionStatus::False)) => {
            let clue = match reason {
                Health::Unknown | Health::Ready if is_telling => {
                    wording::of_reason(condition.text(MESSAGE), known, policy)
                }
                clue => clue,
            };
            match clue {
                _ if condition.text(SEVERITY) == "Error" => Some(Signal::Failed),
                Health::Failed => Some(Signal::Failed),
                _ if !is_telling => None,
                Health::Suspended => Some(Signal::Suspended),
                Health::Working if chosen.is_none() || reason == Health::Working => Some(pending),
                _ if is_verdict => Some(Signal::Failed),
                _ if known.health_type.has(last) => Some(Signal::LikelyFailure),
                _ => Some(pending),
            }
        }
        (Polarity::GoodWhenTrue, Some(ConditionStatus::Unknown)) => is_telling.then_some(pending),
        (Polarity::GoodWhenTrue, None) => is_telling.then_some(Signal::PartUnknown),
        _ => None,
    }
}

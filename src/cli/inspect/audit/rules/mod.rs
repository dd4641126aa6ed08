//! Faults that no single write has, and that only an audit can therefore see.

use super::kinds::Kind;
use crate::policy::{Action, Policy, RuleInfo};
use crate::report::output::{Detail, Row, Subject};
use crate::rules::is_swept;
use crate::status::{ConditionStatus, Entry, Location, Object, STAMP, generation_of};
use crate::text::one_line;

pub(super) const GENERATION_BEHIND: &str = "generation-behind";
const GENERATION_NOT_INTEGER: &str = "generation-not-integer";
pub(super) const STATUS_NOT_SUBRESOURCE: &str = "status-not-subresource";
pub(super) const CONTESTED_CONDITION: &str = "contested-condition";
pub(super) const DEPRECATED_MODEL: &str = "deprecated-model";

pub(crate) static RULES: [RuleInfo; 4] = [
    RuleInfo::new(GENERATION_BEHIND, Action::Warn).page(include_str!("generation-behind.md")),
    RuleInfo::new(GENERATION_NOT_INTEGER, Action::Warn).page(include_str!("generation-not-integer.md")),
    RuleInfo::new(STATUS_NOT_SUBRESOURCE, Action::Warn).page(include_str!("status-not-subresource.md")),
    RuleInfo::new(CONTESTED_CONDITION, Action::Warn).page(include_str!("contested-condition.md")),
];

fn warning(rule: &str, subject: Subject, place: Option<&Location>, message: &str) -> Row {
    let detail = Detail { path: place.map(ToString::to_string), ..Detail::default() };
    let message = one_line(message, 256);
    Row { rule: rule.to_owned(), action: Action::Warn, subject, writer: String::new(), message, count: 1, detail }
}

/// A field that names an older generation than the object's.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Lag {
    place: Location,
    /// The condition's type; `None` for `status.observedGeneration`.
    condition: Option<String>,
    observed: i64,
}

pub(super) fn lag(kind: &Kind, object: &Object<'_>, policy: &Policy) -> Option<Lag> {
    // Deleting an object raises its generation, and so does a status write where status is no subresource.
    let (status, generation) =
        (object.status()?, object.generation.filter(|_| kind.has_subresource && !object.deleting)?);
    let claimed = generation_of(status);
    let is_paused = |it: Entry<'_>| {
        it.type_name == "Paused" && it.word == "True" && it.stamp().or(claimed).is_none_or(|at| at >= generation)
    };
    if policy.is_suspended(object) || Entry::all(status.get("conditions")).any(is_paused) {
        return None;
    }
    if let Some(observed) = claimed.filter(|observed| *observed < generation) {
        return Some(Lag { place: Location::status().key(STAMP), condition: None, observed });
    }
    policy.lists.iter().flat_map(|list| list.path.find(status)).find_map(|list| {
        list.value?.as_array()?.iter().enumerate().find_map(|(index, value)| {
            let entry = Entry::read(value).filter(|entry| policy.is_summary(entry.type_name) && !is_swept(*entry))?;
            // A verdict that lags behind a claimed generation is the core's `stale-condition`.
            let is_stale = claimed.is_some() && policy.vocabulary.status(entry.word) != Some(ConditionStatus::Unknown);
            let observed = entry.stamp().filter(|stamp| *stamp < generation && !is_stale)?;
            let place = list.location.clone().index(index).key(STAMP);
            Some(Lag { place, condition: Some(entry.type_name.to_owned()), observed })
        })
    })
}

pub(super) fn generation_behind(object: &Object<'_>, lag: &Lag) -> Row {
    let what = lag.condition.as_ref().map_or_else(|| "The status".to_owned(), |name| one_line(name, 64));
    let (observed, generation) = (lag.observed, object.generation.unwrap_or_default());
    let message =
        format!("{what} describes generation {observed}, but the spec is at {generation}. Is the controller running?");
    warning(GENERATION_BEHIND, Subject::of(object), Some(&lag.place), &message)
}

pub(super) fn generation_not_integer(object: &Object<'_>) -> Option<Row> {
    let value = object.status()?.get(STAMP).filter(|value| !value.is_null() && !value.is_i64())?;
    let value = one_line(&value.to_string(), 40);
    let message = format!(
        "status.observedGeneration is {value}, not an integer: kubectl wait ignores it, and kstatus fails on it."
    );
    Some(warning(GENERATION_NOT_INTEGER, Subject::of(object), Some(&Location::status().key(STAMP)), &message))
}

/// The core stops reporting an object once it is marked, but it is left on the old model all the same.
pub(super) fn left_on_deprecated_model(object: &Object<'_>, policy: &Policy) -> Option<Row> {
    let deprecation = policy.deprecation.as_ref().filter(|deprecation| object.has(&deprecation.when))?;
    let message = format!("Still has {}. {}", deprecation.when, deprecation.message);
    Some(warning(DEPRECATED_MODEL, Subject::of(object), None, &message))
}

pub(super) fn status_not_subresource(kind: &Kind) -> Row {
    let message = format!(
        "Every status write raises metadata.generation, and no webhook can guard it. Add `subresources: {{status: {{}}}}` to {}.",
        kind.resource.version
    );
    warning(STATUS_NOT_SUBRESOURCE, kind.subject.clone(), None, &message)
}

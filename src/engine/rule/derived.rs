//! Tells the conditions that the guard derived from the controller's own, and reads health from the latter alone.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;

use super::wording::quote;
use crate::engine::health::{self, Health, HealthReading};
use crate::model::json::Location;
use crate::model::status::{ConditionStatus, Entry, MESSAGE, Object, Polarity, REASON, SEVERITY};
use crate::model::text::one_line;
use crate::policy::{Meaning, Policy};

pub(crate) const READY: &str = "Ready";
pub(crate) const STALLED: &str = "Stalled";
/// Starts the message of a published condition.
pub(crate) const PUBLISHED_PREFIX: &str = "Derived by status-guard: ";
/// The default of a published `status.observedGeneration`.
pub(crate) const NOT_OBSERVED: i64 = -1;
pub(crate) const DEPRECATED: &str = "Deprecated";
pub(crate) const DEPRECATED_REASON: &str = "DeprecatedModel";

/// Whether `entry` of the list at `list` is derived, and so neither judged nor used as a source.
pub(crate) fn is_ours(policy: &Policy, list: &Location, entry: Entry<'_>) -> bool {
    (entry.type_name == READY && policy.project_to.as_ref() == Some(list))
        || is_our_deprecation(policy, entry)
        || is_published(entry)
}

/// The status and the reason of a published `Ready`.
pub(crate) fn published_as(health: Health) -> (ConditionStatus, &'static str) {
    match health {
        Health::Ready => (ConditionStatus::True, "Healthy"),
        Health::Working => (ConditionStatus::False, "Progressing"),
        Health::Failed => (ConditionStatus::False, "Failed"),
        Health::Suspended => (ConditionStatus::False, "Suspended"),
        Health::Unknown => (ConditionStatus::Unknown, "HealthUnknown"),
    }
}

/// Whether `publish` added it. Once a controller has changed its status, it is the controller's.
pub(crate) fn is_published(entry: Entry<'_>) -> bool {
    let says =
        |(status, reason): (ConditionStatus, &str)| entry.raw_status == status.as_str() && entry.text(REASON) == reason;
    entry.text(MESSAGE).starts_with(PUBLISHED_PREFIX)
        && match entry.type_name {
            READY => Health::ALL.into_iter().map(published_as).any(says),
            STALLED => entry.raw_status == ConditionStatus::True.as_str(),
            _ => false,
        }
}

/// The health that the controller reports in `status`. What the guard derived is no evidence.
pub(crate) fn health_of(status: &Value, object: &Object<'_>, policy: &Policy) -> HealthReading {
    let reading = health::read(&controllers_own(status, policy), object, policy);
    if policy.project_to.is_none() || reading.health == Health::Failed {
        return reading;
    }
    // A projection says that every condition counts, so the worst one decides.
    let Some(worst) = sources(status, policy).into_values().max_by_key(|it| it.effect) else { return reading };
    HealthReading {
        health: match worst.effect {
            Meaning::True => Health::Ready,
            Meaning::Unknown => Health::Working,
            Meaning::Warning | Meaning::False => Health::Failed,
        },
        quote: format!("{} is {}", one_line(worst.entry.type_name, 64), quote(worst.entry.raw_status)),
        place: Some(worst.place),
        ..HealthReading::default()
    }
}

/// A condition that a projection copies and sums up.
pub(crate) struct ProjectionSource<'a> {
    pub(crate) entry: Entry<'a>,
    place: Location,
    /// What its `status` means.
    pub(crate) meaning: Meaning,
    /// What that means for `Ready`: `Degraded=True` makes it False.
    pub(crate) effect: Meaning,
}

/// The worst condition of each type. They are sorted, so that the order of a source list does not move the copies.
pub(crate) fn sources<'a>(status: &'a Value, policy: &Policy) -> BTreeMap<&'a str, ProjectionSource<'a>> {
    let (mut worst, words) = (BTreeMap::<_, ProjectionSource<'_>>::new(), &policy.vocabulary);
    for list in policy.lists.iter().flat_map(|list| list.path.find(status)) {
        for (index, value) in list.value.and_then(Value::as_array).into_iter().flatten().enumerate() {
            let Some(entry) = Entry::read(value).filter(|it| !is_ours(policy, &list.location, *it)) else { continue };
            let meaning = match words.meaning_of(entry) {
                Some(Meaning::False) if entry.text(SEVERITY) == "Warning" => Meaning::Warning,
                known => known.unwrap_or(Meaning::Unknown),
            };
            let effect = match (words.polarity(entry.type_name), words.status_of(entry)) {
                (Polarity::BadWhenTrue, Some(ConditionStatus::True)) => Meaning::False,
                (Polarity::BadWhenTrue, Some(ConditionStatus::False)) => Meaning::True,
                // `Failed=Failed` has no standard status, but it says well enough how things are.
                (_, None) => words.meaning(entry.raw_status).unwrap_or(meaning),
                _ => meaning,
            };
            let is_excused = policy.health.ignores(entry.type_name)
                || (effect == Meaning::Unknown && policy.optional.iter().any(|name| name == entry.type_name));
            if worst.get(entry.type_name).is_none_or(|known| meaning > known.meaning) {
                let (place, effect) =
                    (list.location.clone().index(index), if is_excused { Meaning::True } else { effect });
                worst.insert(entry.type_name, ProjectionSource { entry, place, meaning, effect });
            }
        }
    }
    worst
}

/// `status` without the conditions that the guard derived.
pub(crate) fn controllers_own<'a>(status: &'a Value, policy: &Policy) -> Cow<'a, Value> {
    let mut status = Cow::Borrowed(status);
    for list in policy.project_to.iter().chain([&Location::conditions()]) {
        let holds_copies = policy.project_to.as_ref() == Some(list) && !policy.is_source_list(list);
        let is_derived = |entry: Entry<'_>| holds_copies || is_ours(policy, list, entry);
        if Entry::all(list.get(&status)).any(is_derived)
            && let Some(Value::Array(entries)) = list.get_mut(status.to_mut())
        {
            entries.retain(|entry| !Entry::read(entry).is_some_and(is_derived));
            if entries.is_empty() {
                list.remove(status.to_mut());
            }
        }
    }
    status
}

pub(crate) fn is_our_deprecation(policy: &Policy, entry: Entry<'_>) -> bool {
    policy.deprecation.is_some() && entry.type_name == DEPRECATED && entry.text(REASON) == DEPRECATED_REASON
}

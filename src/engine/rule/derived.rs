//! The entries that the guard adds: projected copies, `Ready`, `Stalled` and `Deprecated`.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::sweep::is_swept;
use super::wording::{UNSPECIFIED, camel_case};
use super::{Condition, Context, Edit, Fault, Undoing};
use crate::engine::health::{self, Health, HealthReading};
use crate::model::json::Location;
use crate::model::schema::Schema;
use crate::model::status::{
    ConditionStatus, Entry, LAST_TRANSITION_TIME, MESSAGE, OBSERVED_GENERATION, Object, REASON, SEVERITY, STATUS, TYPE,
    time,
};
use crate::model::text::clip;
use crate::policy::{Policy, TransitionField};

pub(crate) const READY: &str = "Ready";
pub(crate) const STALLED: &str = "Stalled";
/// Starts the message of a published condition.
pub(crate) const PUBLISHED_PREFIX: &str = "Derived by status-guard: ";
/// The default of a published `status.observedGeneration`.
pub(crate) const NOT_OBSERVED: i64 = -1;
pub(crate) const WIDEN: &str = "the CRD cannot hold it; run status-guard widen on the CRD";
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
    health::read(&controllers_own(status, policy), &object.kind, policy)
}

/// `status` without the conditions that the guard derived.
fn controllers_own<'a>(status: &'a Value, policy: &Policy) -> Cow<'a, Value> {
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

/// Marks the fault of a missing `Ready`. A typed client drops it with every write, and waits would be misled if the
/// guard took a busy one for a loop and stopped adding it.
pub(crate) fn needed_by_waits(fault: Fault, context: &Context<'_>) -> Fault {
    let [written, stored] = [context.facts.written, context.facts.stored]
        .map(|status| without_times(&controllers_own(status, context.facts.policy)));
    Fault { undoing: if written == stored { Undoing::LoopIfImmediate } else { Undoing::Harmless }, ..fault }
}

fn without_times(value: &Value) -> Value {
    match value {
        Value::Array(entries) => entries.iter().map(without_times).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key, without_times(it))).collect(),
        _ if time::is_time(value) => Value::Null,
        _ => value.clone(),
    }
}

pub(crate) fn is_our_deprecation(policy: &Policy, entry: Entry<'_>) -> bool {
    policy.deprecation.is_some() && entry.type_name == DEPRECATED && entry.text(REASON) == DEPRECATED_REASON
}

/// `status` without the conditions that the guard added, or that it has swept in `stored`.
pub(crate) fn without_our_conditions(stored: &Context<'_>, status: &Value) -> Value {
    let mut status = status.clone();
    for list in &stored.lists {
        let swept: Vec<_> = list.conditions.iter().filter(|it| is_swept(it.entry)).map(Condition::type_name).collect();
        let location = &list.head.location;
        let is_ours = |it: Entry<'_>| is_ours(stored.facts.policy, location, it) || swept.contains(&it.type_name);
        if let Some(Value::Array(entries)) = location.get_mut(&mut status) {
            entries.retain(|entry| !Entry::read(entry).is_some_and(is_ours));
        }
    }
    status
}

/// An entry before it is fitted to a schema.
pub(crate) struct Draft<'a> {
    pub(crate) type_name: &'a str,
    pub(crate) status: ConditionStatus,
    pub(crate) reason: &'a str,
    pub(crate) message: &'a str,
    pub(crate) severity: Option<&'static str>,
    pub(crate) observed_generation: Option<i64>,
    /// When it took this status, if that is known.
    pub(crate) since: Option<&'a str>,
}

impl Draft<'_> {
    /// The entry as `schema` would store it, keeping the time of `stored` unless it transitions.
    pub(crate) fn fitted(&self, context: &Context<'_>, schema: Schema<'_>, stored: Option<Entry<'_>>) -> Value {
        let mut fields = Map::new();
        fields.insert(TYPE.into(), self.type_name.into());
        fields.insert(STATUS.into(), self.status.as_str().into());

        let wanted = |field: &str, text: &str| !text.is_empty() || schema.request.requires(field);
        let reasons = [self.reason.into(), camel_case(self.reason), UNSPECIFIED.into()];
        let message = clip(self.message, schema.request.field(MESSAGE).max_size().unwrap_or(usize::MAX));
        let mut offer = |field: &str, values: &mut dyn Iterator<Item = Value>| {
            fields.extend(
                values.filter(|value| schema.field(field).may_hold(value)).take(1).map(|it| (field.into(), it)),
            );
        };
        offer(
            REASON,
            &mut reasons.into_iter().filter(|it| !it.is_empty() && wanted(REASON, self.reason)).map(Value::from),
        );
        offer(MESSAGE, &mut wanted(MESSAGE, &message).then(|| message.into()).into_iter());
        offer(SEVERITY, &mut self.severity.map(Value::from).into_iter());
        offer(OBSERVED_GENERATION, &mut self.observed_generation.map(Value::from).into_iter());
        for (field, default) in schema.request.defaults().filter(|(field, _)| *field != LAST_TRANSITION_TIME) {
            fields.entry(field).or_insert_with(|| default.clone());
        }

        let kept =
            stored.filter(|stored| stored.time().is_some() && !transitions(context.facts.policy, &fields, *stored));
        let since = kept.map(|stored| stored.text(LAST_TRANSITION_TIME)).or(self.since);
        let since = Value::from(since.map_or_else(|| time::format(context.facts.now), str::to_owned));
        if schema.field(LAST_TRANSITION_TIME).may_hold(&since) {
            fields.insert(LAST_TRANSITION_TIME.into(), since);
        }
        Value::Object(fields)
    }
}

fn transitions(policy: &Policy, fields: &Map<String, Value>, stored: Entry<'_>) -> bool {
    policy.transition_on.iter().chain([&TransitionField::Status]).any(|field| {
        let text = fields.get(field.as_str()).and_then(Value::as_str).unwrap_or_default();
        policy.is_transition(*field, stored.text(field.as_str()), text)
    })
}

/// Whether the entries that `is_ours` does not pick leave room for one that it does.
pub(crate) fn has_a_slot(context: &Context<'_>, list: &Location, is_ours: impl Fn(Entry<'_>) -> bool) -> bool {
    let entries = list.get(context.status()).and_then(Value::as_array).into_iter().flatten();
    let others = || entries.filter(|entry| !Entry::read(entry).is_some_and(&is_ours)).count();
    context.facts.schema.at(list).request.max_size().is_none_or(|max| others() < max)
}

/// The edit that leaves `entry`, or nothing, in place of the entries that `is_ours` picks. `None` if that is so already.
pub(crate) fn place(
    status: &Value,
    list: &Location,
    is_ours: impl Fn(Entry<'_>) -> bool,
    entry: Option<Value>,
) -> Option<Edit> {
    let entries = match list.get(status) {
        Some(Value::Array(entries)) => entries,
        None | Some(Value::Null) => return entry.map(|entry| Edit::set_at(list.clone(), Value::Array(vec![entry]))),
        Some(_) => return None,
    };
    let mut ours = entries.iter().enumerate().filter(|(_, it)| Entry::read(it).is_some_and(&is_ours)).map(|(at, _)| at);
    let mut edit = Edit::default();
    if let Some(entry) = entry {
        let index = ours.next().unwrap_or(entries.len());
        if entries.get(index) != Some(&entry) {
            edit = Edit::set_at(list.clone().index(index), entry);
        }
    }
    Some(edit.and(Edit::drop_entries(list.clone(), ours.collect()))).filter(|edit| !edit.0.is_empty())
}

//! The entries that the guard adds: projected copies, `Ready` and `Deprecated`.

use serde_json::{Map, Value};

use super::sweep::is_swept;
use super::wording::{UNSPECIFIED, camel_case};
use super::{Condition, Context, Edit};
use crate::json::Location;
use crate::policy::{Policy, TransitionField};
use crate::schema::Schema;
use crate::status::{
    ConditionStatus, Entry, LAST_TRANSITION_TIME, MESSAGE, OBSERVED_GENERATION, REASON, SEVERITY, STATUS, TYPE, time,
};
use crate::text::clip;

pub(crate) const READY: &str = "Ready";
pub(crate) const DEPRECATED: &str = "Deprecated";
pub(crate) const DEPRECATED_REASON: &str = "DeprecatedModel";

/// Whether `entry` of the list at `list` is derived, and so neither judged nor used as a source.
pub(crate) fn is_ours(policy: &Policy, list: &Location, entry: Entry<'_>) -> bool {
    (entry.type_name == READY && policy.project_to.as_ref() == Some(list)) || is_our_deprecation(policy, entry)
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

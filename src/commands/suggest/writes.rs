//! What the writes that say nothing new have in common.

use std::collections::BTreeMap;

use serde_json::Value;

use super::proposal::Proposal;
use super::{messages, paths};
use crate::commands::audit::watch::samples::WriteSample;
use crate::model::json::bounded::parse_outer_levels;
use crate::model::json::{Location, Path, Step};
use crate::model::schema::Shape;
use crate::model::status::changes::{self, FieldChange};
use crate::model::status::{LAST_TRANSITION_TIME, MESSAGE, condition_lists, time, words};
use crate::model::text::{counted, one_line};
use crate::policy::Policy;

pub(super) const HEARTBEAT: &str = "if this is a heartbeat that something reads, or the controller schedules its work by it, it will \
    find an old time";

/// The policy's list that masks a field's changes, and how that could hurt.
type Remedy = (&'static str, &'static str);
const TIME: Remedy = ("volatile.fields[]", HEARTBEAT);
const COUNTER: Remedy = (
    "volatile.fields[]",
    "a change of this field alone is no longer stored, so whatever reads it will find an old value",
);
const ORDER: Remedy = ("volatile.unorderedLists[]", "if the order is a ranking, a new one is no longer stored");

/// A field with one of these in its name counts or identifies passes of the controller, and not its work.
const BOOKKEEPING: [&str; 12] = [
    "attempt",
    "attempts",
    "elapsed",
    "latency",
    "nonce",
    "reconcile",
    "reconciles",
    "request",
    "retries",
    "retry",
    "trace",
    "uptime",
];

/// A change that says nothing new.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NoiseKind {
    Field(Remedy, Path),
    MessagePart(String),
}

pub(super) fn propose(proposal: &mut Proposal, writes: &[WriteSample], policy: &Policy, schema: Shape<'_>) {
    // How many writes had each, and an example.
    let (mut fields, mut parts) = (BTreeMap::<Remedy, BTreeMap<_, _>>::new(), BTreeMap::new());
    for write in writes {
        let [old, new] = write.each_ref().map(|json| parse_outer_levels(json, 2));
        let lists: Vec<_> = condition_lists(&new["status"]).into_iter().map(|(list, _)| list).collect();
        let changes = changes::between(&old, &new);
        let found: Option<Vec<_>> = changes.iter().map(|it| Some((noise(it, &lists, policy)?, example(it)))).collect();
        let each =
            found.into_iter().flatten().flat_map(|(all, example)| all.into_iter().map(move |it| (it, example.clone())));
        for (noise, example) in each.collect::<BTreeMap<_, _>>() {
            let (count, _) = match noise {
                NoiseKind::Field(remedy, path) => fields.entry(remedy).or_default().entry(path).or_insert((0, example)),
                NoiseKind::MessagePart(pattern) => parts.entry(pattern).or_insert((0, example)),
            };
            *count += 1;
        }
    }

    let evidence =
        |count: usize, example: &str| format!("Changed in {} with no news, {example}.", counted(count, "write"));
    for ((field, caution), seen) in fields {
        for (path, specific) in paths::generalize(seen.keys(), schema) {
            if let Some((count, example)) = specific.iter().map(|path| &seen[*path]).max() {
                proposal.add(field, path.to_string(), evidence(*count, example), Some(caution));
            }
        }
    }
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len()));
    for (pattern, (count, example)) in parts {
        proposal.add("volatile.messagePatterns[]", pattern, evidence(count, &example), None);
    }
}

/// What must be masked for this change to count for nothing. `None` if it is news.
fn noise(change: &FieldChange<'_>, condition_lists: &[Location], policy: &Policy) -> Option<Vec<NoiseKind>> {
    let (place, path) = (&change.place, change.place.any_entry());
    let is_in_a_condition = |list: &Location| place.0.len() == list.0.len() + 2 && place.0.starts_with(&list.0);
    let is_of_a_condition = condition_lists.iter().any(is_in_a_condition);
    let Some(Step::Key(key)) = place.0.last() else { return None };
    let is_known = policy.volatile.fields.iter().any(|known| known.names(place));
    if is_known
        || (is_of_a_condition && key == LAST_TRANSITION_TIME)
        || (change.is_reordering && condition_lists.contains(place))
    {
        return Some(Vec::new());
    }
    let is_scalar = |value: &Value| value.is_string() || value.is_number();
    let is_bookkeeping = || words::split(key).iter().any(|word| BOOKKEEPING.contains(&word.as_str()));
    match change.from.as_str().zip(change.to.as_str()) {
        _ if change.is_reordering => Some(vec![NoiseKind::Field(ORDER, path)]),
        _ if time::is_time(change.from) && time::is_time(change.to) => Some(vec![NoiseKind::Field(TIME, path)]),
        Some((from, to)) if key == MESSAGE => {
            if policy.volatile.mask(from) == policy.volatile.mask(to) {
                return Some(Vec::new());
            }
            Some(messages::differences(from, to)?.into_iter().map(NoiseKind::MessagePart).collect())
        }
        _ if is_scalar(change.from) && is_scalar(change.to) && is_bookkeeping() => {
            Some(vec![NoiseKind::Field(COUNTER, path)])
        }
        // Masking all of any other text would also hide the next, different error.
        _ => None,
    }
}

fn example(change: &FieldChange<'_>) -> String {
    let [from, to] = [change.from, change.to].map(|value| one_line(&value.to_string(), 70));
    format!("such as from {from} to {to}")
}

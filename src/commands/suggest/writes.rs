//! What the writes that say nothing new have in common.

use std::collections::BTreeMap;

use serde_json::Value;

use super::proposal::Proposal;
use super::{messages, paths};
use crate::commands::audit::watch::changes::{self, FieldChange};
use crate::commands::audit::watch::samples::WriteSample;
use crate::model::json::bounded::parse_outer_levels;
use crate::model::json::{Location, Path, Step};
use crate::model::schema::Shape;
use crate::model::status::{LAST_TRANSITION_TIME, MESSAGE, condition_lists, time, words};
use crate::model::text::{counted, one_line};
use crate::policy::Policy;

pub(super) const HEARTBEAT: &str = "if this is a heartbeat that something reads, or the controller schedules its work by it, it will \
    find an old time";
const OTHER_VALUE: &str =
    "a change of this field alone is no longer stored, so whatever reads it will find an old value";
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
    Time(Path),
    Bookkeeping(Path),
    Order(Path),
    MessagePart(String),
}

pub(super) fn propose(proposal: &mut Proposal, writes: &[WriteSample], policy: &Policy, schema: Shape<'_>) {
    // How many writes had each, and an example.
    let mut seen: BTreeMap<NoiseKind, (usize, String)> = BTreeMap::new();
    for write in writes {
        let [old, new] = write.each_ref().map(|json| parse_outer_levels(json, 2));
        let lists: Vec<_> = condition_lists(&new["status"]).into_iter().map(|(list, _)| list).collect();
        let changes = changes::between(&old, &new);
        let found: Option<Vec<_>> = changes.iter().map(|it| Some((noise(it, &lists, policy)?, example(it)))).collect();
        let each =
            found.into_iter().flatten().flat_map(|(all, example)| all.into_iter().map(move |it| (it, example.clone())));
        for (noise, example) in each.collect::<BTreeMap<_, _>>() {
            seen.entry(noise).or_insert((0, example)).0 += 1;
        }
    }

    let evidence =
        |count: usize, example: &str| format!("Changed in {} with no news, {example}.", counted(count, "write"));
    for (field, make, caution) in [
        ("volatile.fields", NoiseKind::Time as fn(Path) -> NoiseKind, HEARTBEAT),
        ("volatile.fields", NoiseKind::Bookkeeping, OTHER_VALUE),
        ("volatile.unorderedLists", NoiseKind::Order, "if the order is a ranking, a new one is no longer stored"),
    ] {
        let of_this_sort = seen.keys().filter_map(|noise| noise.path().filter(|path| make((*path).clone()) == *noise));
        for (path, specific) in paths::generalize(of_this_sort, schema) {
            let found = specific.iter().filter_map(|path| seen.get(&make((*path).clone()))).max();
            if let Some((count, example)) = found {
                proposal.risky_entry(field, path.to_string(), evidence(*count, example), caution);
            }
        }
    }
    let mut parts: Vec<_> = seen
        .iter()
        .filter_map(|(noise, found)| if let NoiseKind::MessagePart(it) = noise { Some((it, found)) } else { None })
        .collect();
    parts.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len()));
    for (pattern, (count, example)) in parts {
        proposal.entry("volatile.messagePatterns", pattern.as_str(), evidence(*count, example));
    }
}

impl NoiseKind {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::Time(path) | Self::Bookkeeping(path) | Self::Order(path) => Some(path),
            Self::MessagePart(_) => None,
        }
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
        _ if change.is_reordering => Some(vec![NoiseKind::Order(path)]),
        _ if time::is_time(change.from) && time::is_time(change.to) => Some(vec![NoiseKind::Time(path)]),
        Some((from, to)) if key == MESSAGE => {
            if policy.volatile.mask(from) == policy.volatile.mask(to) {
                return Some(Vec::new());
            }
            Some(messages::differences(from, to)?.into_iter().map(NoiseKind::MessagePart).collect())
        }
        _ if is_scalar(change.from) && is_scalar(change.to) && is_bookkeeping() => {
            Some(vec![NoiseKind::Bookkeeping(path)])
        }
        // Masking all of any other text would also hide the next, different error.
        _ => None,
    }
}

fn example(change: &FieldChange<'_>) -> String {
    let [from, to] = [change.from, change.to].map(|value| one_line(&value.to_string(), 70));
    format!("such as from {from} to {to}")
}

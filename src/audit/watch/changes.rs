//! Names the fields in which two versions of an object differ.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::json::{Location, Step};
use crate::status::{REASON, STATUS, TYPE};

/// Enough to tell what a write was about.
const MAX_CHANGES: usize = 64;

#[derive(Debug)]
pub(super) struct FieldChange {
    /// The same for every object: `status.conditions[Ready].message`, `status.endpoints[].port`.
    pub(super) field: String,
    /// Where it is in the newer version.
    pub(super) place: Location,
    /// Set if this is a condition whose status or reason changed.
    pub(super) turn: Option<Turn>,
}

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) condition: String,
    pub(super) from: String,
    pub(super) to: String,
}

/// The API server's own bookkeeping is left out.
pub(super) fn between(old: &Value, new: &Value) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    compare(old, new, "", &Location::default(), &mut changes);
    changes
}

fn compare(old: &Value, new: &Value, field: &str, place: &Location, changes: &mut Vec<FieldChange>) {
    let is_bookkeeping = matches!(field, "metadata.resourceVersion" | "metadata.generation" | "metadata.managedFields");
    if changes.len() >= MAX_CHANGES || is_bookkeeping || old == new {
        return;
    }
    match (old, new) {
        (Value::Object(before), Value::Object(after)) => {
            let mut turn = turn(old, new);
            for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
                let inner = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
                let next = changes.len();
                compare(&old[key], &new[key], &inner, &place.clone().key(key), changes);
                if let Some(change) = changes.get_mut(next).filter(|_| key == STATUS || key == REASON) {
                    change.turn = turn.take().or(change.turn.take());
                }
            }
        }
        (Value::Array(before), Value::Array(after)) => compare_lists(before, after, field, place, changes),
        _ => changes.push(FieldChange { field: field.to_owned(), place: place.clone(), turn: None }),
    }
}

fn compare_lists(old: &[Value], new: &[Value], field: &str, place: &Location, changes: &mut Vec<FieldChange>) {
    let whole = |field: String| FieldChange { field, place: place.clone(), turn: None };
    if sorted(old) == sorted(new) {
        changes.push(whole(format!("{field} (order)")));
    } else if let (Some(mut before), Some(_)) = (by_type(old), by_type(new)) {
        for (index, entry) in new.iter().enumerate() {
            let name = entry[TYPE].as_str().unwrap_or_default();
            let earlier = before.remove(name).unwrap_or(&Value::Null);
            compare(earlier, entry, &format!("{field}[{name}]"), &place.clone().index(index), changes);
        }
        let removed = before.into_keys().collect::<BTreeSet<_>>().into_iter().take(MAX_CHANGES);
        let past_the_end = place.clone().index(new.len());
        changes.extend(
            removed.map(|name| FieldChange { place: past_the_end.clone(), ..whole(format!("{field}[{name}]")) }),
        );
    } else if old.len() == new.len() {
        for (index, (earlier, entry)) in old.iter().zip(new).enumerate() {
            compare(earlier, entry, &format!("{field}[]"), &place.clone().index(index), changes);
        }
    } else {
        changes.push(whole(field.to_owned()));
    }
}

fn sorted(list: &[Value]) -> Vec<String> {
    let mut entries: Vec<_> = list.iter().map(Value::to_string).collect();
    entries.sort_unstable();
    entries
}

/// The entries by their `type`, if each has one of its own.
fn by_type(list: &[Value]) -> Option<HashMap<&str, &Value>> {
    let entries: HashMap<_, _> = list.iter().filter_map(|entry| Some((entry[TYPE].as_str()?, entry))).collect();
    (entries.len() == list.len()).then_some(entries)
}

fn turn(old: &Value, new: &Value) -> Option<Turn> {
    let verdict = |condition: &Value| {
        let word = condition.get(STATUS)?;
        let word = word.as_str().map_or_else(|| word.to_string(), str::to_owned);
        Some(condition[REASON].as_str().map_or_else(|| word.clone(), |reason| format!("{word} ({reason})")))
    };
    let turn = Turn { condition: new[TYPE].as_str()?.to_owned(), from: verdict(old)?, to: verdict(new)? };
    (turn.from != turn.to).then_some(turn)
}

impl FieldChange {
    pub(super) fn is_in_status(&self) -> bool {
        matches!(self.place.0.first(), Some(Step::Key(key)) if key == "status")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn changes(old: &Value, new: &Value) -> Vec<FieldChange> {
        let object =
            |list: &Value, version| json!({"metadata": {"resourceVersion": version}, "status": {"list": list}});
        between(&object(old, "1"), &object(new, "2"))
    }

    fn fields(old: &Value, new: &Value) -> Vec<String> {
        changes(old, new).into_iter().map(|change| change.field).collect()
    }

    #[test]
    fn conditions_are_named_by_type_wherever_they_stand() {
        let old = json!([{"type": "A", "message": "x"}, {"type": "B"}, {"type": "C"}]);
        let new = json!([{"type": "D"}, {"type": "B"}, {"type": "A", "message": "y"}]);
        assert_eq!(fields(&old, &new), ["status.list[D]", "status.list[A].message", "status.list[C]"]);
    }

    #[test]
    fn other_lists_are_named_without_an_index() {
        assert_eq!(fields(&json!([1, 2]), &json!([2, 1])), ["status.list (order)"]);
        assert_eq!(fields(&json!([{"a": 1}]), &json!([{"a": 2}])), ["status.list[].a"]);
        assert_eq!(fields(&json!([1]), &json!([1, 2])), ["status.list"]);
    }

    #[test]
    fn a_new_status_and_reason_are_one_turn() {
        let ready = |status, reason| json!([{"type": "Ready", "status": status, "reason": reason}]);
        let changes = changes(&ready("True", "Up"), &ready("False", "Down"));
        let turns: Vec<_> = changes.iter().filter_map(|it| it.turn.as_ref()).map(|it| (&*it.from, &*it.to)).collect();
        assert_eq!(turns, [("True (Up)", "False (Down)")]);
    }
}

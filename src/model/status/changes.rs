//! Names the fields in which two versions of an object differ.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::entry::TYPE;
use crate::model::json::{Location, Path, Segment, Step};

/// Enough to tell what a write was about.
const MAX_CHANGES: usize = 64;

#[derive(Debug)]
pub(crate) struct FieldChange<'a> {
    /// The same for every object: `status.conditions[Ready].message`, `status.endpoints[].port`.
    pub(crate) field: Path,
    /// Where it is in the newer version.
    pub(crate) place: Location,
    pub(crate) from: &'a Value,
    pub(crate) to: &'a Value,
    /// It is a list, and only its order changed.
    pub(crate) is_reordering: bool,
}

/// The API server's own bookkeeping is left out.
pub(crate) fn between<'a>(old: &'a Value, new: &'a Value) -> Vec<FieldChange<'a>> {
    let mut changes = Vec::new();
    compare(
        FieldChange { field: Path::default(), place: Location::default(), from: old, to: new, is_reordering: false },
        &mut changes,
    );
    changes
}

fn compare<'a>(change: FieldChange<'a>, changes: &mut Vec<FieldChange<'a>>) {
    let is_bookkeeping = matches!(change.place.0.as_slice(), [Step::Key(top), Step::Key(key)]
        if top == "metadata" && ["resourceVersion", "generation", "managedFields"].contains(&key.as_str()));
    if changes.len() >= MAX_CHANGES || is_bookkeeping || change.from == change.to {
        return;
    }
    let (old, new) = (change.from, change.to);
    // A first status is named by its fields, since `status` alone is no path that a policy takes.
    let has_fields = |value: &Value| value.is_object() || (value.is_null() && change.place.0.len() == 1);
    match (old, new) {
        _ if has_fields(old) && has_fields(new) => {
            for key in [old, new].into_iter().filter_map(Value::as_object).flat_map(Map::keys).collect::<BTreeSet<_>>()
            {
                compare(
                    change.within(Segment::Key(key.clone()), Step::Key(key.clone()), &old[key], &new[key]),
                    changes,
                );
            }
        }
        (Value::Array(before), Value::Array(after)) => compare_lists(change, before, after, changes),
        _ => changes.push(change),
    }
}

fn compare_lists<'a>(list: FieldChange<'a>, old: &'a [Value], new: &'a [Value], changes: &mut Vec<FieldChange<'a>>) {
    if sorted(old) == sorted(new) {
        changes.push(FieldChange { is_reordering: true, ..list });
    } else if let (Some(mut before), Some(_)) = (by_type(old), by_type(new)) {
        for (index, entry) in new.iter().enumerate() {
            let name = entry[TYPE].as_str().unwrap_or_default();
            let earlier = before.remove(name).unwrap_or(&Value::Null);
            compare(list.within(Segment::of_type(name), Step::Index(index), earlier, entry), changes);
        }
        for (name, removed) in before {
            compare(list.within(Segment::of_type(name), Step::Index(new.len()), removed, &Value::Null), changes);
        }
    } else if old.len() == new.len() && old.iter().chain(new).all(Value::is_object) {
        for (index, (earlier, entry)) in old.iter().zip(new).enumerate() {
            compare(list.within(Segment::Entries, Step::Index(index), earlier, entry), changes);
        }
    } else {
        changes.push(list);
    }
}

fn sorted(list: &[Value]) -> Vec<String> {
    let mut entries: Vec<_> = list.iter().map(Value::to_string).collect();
    entries.sort_unstable();
    entries
}

/// The entries by their `type`, if each has one of its own.
pub(crate) fn by_type(list: &[Value]) -> Option<BTreeMap<&str, &Value>> {
    let entries: BTreeMap<_, _> = list.iter().filter_map(|entry| Some((entry[TYPE].as_str()?, entry))).collect();
    (entries.len() == list.len()).then_some(entries)
}

impl<'a> FieldChange<'a> {
    fn within(&self, segment: Segment, step: Step, from: &'a Value, to: &'a Value) -> Self {
        // `[]` at a path's end names no field, so an odd entry that comes or goes is a change of its list.
        let is_whole_entry = segment == Segment::Entries && (from.is_null() || to.is_null());
        let field = if is_whole_entry { self.field.clone() } else { self.field.then(segment) };
        Self { field, place: self.place.then(step), from, to, is_reordering: false }
    }

    pub(crate) fn is_in_status(&self) -> bool {
        matches!(self.place.0.first(), Some(Step::Key(key)) if key == "status")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fields(old: &Value, new: &Value) -> Vec<String> {
        let [old, new] = [(old, "1"), (new, "2")]
            .map(|(list, version)| json!({"metadata": {"resourceVersion": version}, "status": {"list": list}}));
        let name = |it: FieldChange<'_>| format!("{}{}", it.field, if it.is_reordering { " (order)" } else { "" });
        between(&old, &new).into_iter().map(name).collect()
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
        assert_eq!(fields(&json!([1]), &json!([2])), ["status.list"]);
        assert_eq!(fields(&json!({"a.b": 1}), &json!({"a.b": 2})), [r#"status.list["a.b"]"#]);
    }
}

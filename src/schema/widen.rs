//! Changes a CRD's schema so that it can hold a projection.

use serde_json::{Value, json};

use crate::status::{ConditionStatus, Location, Step};

/// What must fit at a projection's path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Room {
    /// One more entry, `Ready`, in a list that the controller writes.
    ForReady,
    /// A standard copy of any condition.
    ForCopies,
}

/// Makes room at `target` in one version's `openAPIV3Schema`. It only ever allows more, and twice is as once.
pub(crate) fn widen(version: &mut Value, target: &Location, room: Room) {
    let keys: Vec<_> =
        target.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect();
    let mut schema = version;
    for (depth, key) in keys.iter().enumerate() {
        let missing = if depth + 1 == keys.len() { new_list() } else { json!({"type": "object"}) };
        let Some(child) = declared(schema, key, missing) else { return };
        schema = child;
    }
    if let Some(entry) = schema.get_mut("items") {
        widen_entry(entry, room);
    }
}

/// The schema of the field `key`, which is added if it would be pruned. `None` if any value is kept there already.
fn declared<'a>(parent: &'a mut Value, key: &str, missing: Value) -> Option<&'a mut Value> {
    if parent.get("additionalProperties").is_some() {
        return parent.get_mut("additionalProperties");
    }
    if parent["properties"].get(key).is_none() && parent["x-kubernetes-preserve-unknown-fields"] == true {
        return None;
    }
    let properties = parent.as_object_mut()?.entry("properties").or_insert_with(|| json!({}));
    Some(properties.as_object_mut()?.entry(key).or_insert(missing))
}

fn new_list() -> Value {
    json!({
        "description": "Standard conditions, derived by status-guard on each status write.",
        "type": "array",
        "items": {"type": "object", "required": ["type", "status"]},
    })
}

fn widen_entry(entry: &mut Value, room: Room) {
    let text = json!({"type": "string"});
    for field in ["type", "status", "reason", "message", "severity"] {
        declared(entry, field, text.clone());
    }
    declared(entry, "lastTransitionTime", json!({"type": "string", "format": "date-time"}));
    if room == Room::ForCopies {
        declared(entry, "observedGeneration", json!({"type": "integer", "format": "int64"}));
    }

    allow(entry, "status", &ConditionStatus::ALL.map(ConditionStatus::as_str));
    match entry.pointer_mut("/properties/type").and_then(Value::as_object_mut) {
        Some(type_schema) if room == Room::ForCopies => drop(type_schema.remove("enum")),
        _ => allow(entry, "type", &["Ready"]),
    }
}

fn allow(entry: &mut Value, field: &str, words: &[&str]) {
    if let Some(Value::Array(allowed)) = entry.pointer_mut(&format!("/properties/{field}/enum")) {
        let missing: Vec<_> = words.iter().map(|word| Value::from(*word)).filter(|it| !allowed.contains(it)).collect();
        allowed.extend(missing);
    }
}

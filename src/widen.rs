//! Changes a CRD's schema so that it can hold a projection.

use serde_json::{Value, json};

use crate::json::{Location, Step};
use crate::policy::{PolicySet, Target};
use crate::schema::{Crd, Fit};
use crate::status::ConditionStatus;

/// What must fit at a projection's path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    /// One more entry, `Ready`, in a list that the controller writes.
    ForReady,
    /// A standard copy of any condition.
    ForCopies,
}

/// The JSON patch that lets every version of the CRD hold its projection.
pub(crate) fn patch(manifest: &Value, policies: &PolicySet, namespace: &str) -> Result<Value, String> {
    let read = |manifest: &Value| Crd::from_crd(manifest).map_err(|error| error.to_string());
    let crd = read(manifest)?;
    let namespace = if crd.namespaced { namespace } else { "" };
    let target_of = |version: &str| {
        let policy = policies.resolve(&Target { group: &crd.group, kind: &crd.kind, version, namespace });
        let target = policy.project_to.clone()?;
        Some((if policy.is_source_list(&target) { Room::ForReady } else { Room::ForCopies }, target))
    };
    let targets: Vec<_> = crd.versions.iter().map(|version| target_of(&version.name)).collect();
    if targets.iter().all(Option::is_none) {
        return Err("no profile or policy sets conditions.projectTo for it; pass yours with --policy".to_owned());
    }

    let mut widened = manifest.clone();
    let mut operations = Vec::new();
    for (index, (version, own)) in crd.versions.iter().zip(&targets).enumerate() {
        let place = format!("/spec/versions/{index}");
        let Some(schema) = widened.pointer_mut(&format!("{place}/schema/openAPIV3Schema")) else { continue };
        let before = schema.clone();
        // The storage version holds what was written in any version.
        for (room, target) in targets.iter().filter(|it| version.storage || *it == own).flatten() {
            widen(schema, target, *room);
        }
        if *schema != before {
            // The paths are by index, so fail plainly if the versions have moved since.
            operations.push(json!({"op": "test", "path": format!("{place}/name"), "value": version.name}));
        }
    }
    for (version, (_, target)) in crd.versions.iter().zip(&targets).filter_map(|(it, own)| Some((it, own.as_ref()?))) {
        check_room(&read(&widened)?, &version.name, target)?;
    }
    operations.extend(json_patch::diff(manifest, &widened).iter().map(|operation| json!(operation)));
    Ok(operations.into())
}

fn check_room(crd: &Crd, version: &str, target: &Location) -> Result<(), String> {
    let ready = json!({"type": "Ready", "status": "True"});
    let entry = crd.schema(version).ok_or_else(|| format!("it has no version {version}"))?.at(target).entry();
    match ["type", "status"].iter().map(|field| entry.field(field).fit(&ready[field])).max() {
        Some(Fit::Unsure) => Err(format!(
            "in {version}, x-kubernetes-validations or another keyword that the guard does not evaluate is on or \
             above {target}, so it would add nothing there"
        )),
        Some(Fit::Pruned | Fit::Refused) => {
            Err(format!("in {version}, {target} holds something other than conditions; project to another path"))
        }
        Some(Fit::Stored) | None => Ok(()),
    }
}

/// Makes room at `target` in one version's `openAPIV3Schema`. Only loosens the schema. Idempotent.
fn widen(version: &mut Value, target: &Location, room: Room) {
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

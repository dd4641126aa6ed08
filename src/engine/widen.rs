//! Changes a CRD's schema so that it can hold what a policy projects or publishes.

use serde_json::{Value, json};

use crate::engine::health::Health;
use crate::engine::rule::derived::{self, NOT_OBSERVED, PUBLISHED_PREFIX, READY, STALLED};
use crate::model::json::{Location, Step};
use crate::model::schema::{Crd, Fit};
use crate::model::status::{ConditionStatus, OBSERVED_GENERATION};
use crate::policy::{Policy, PolicySet, Published, Target};

const ROOT: &str = "/schema/openAPIV3Schema";

/// What a schema must be able to hold.
#[derive(Clone, PartialEq, Eq)]
enum Room {
    /// A projection's `Ready`, in a list that the controller writes.
    ProjectedReady(Location),
    /// A standard copy of any condition.
    Copies(Location),
    PublishedReady,
    Generation,
}

impl Room {
    fn needed_by(policy: &Policy) -> Vec<Self> {
        let projection = |target: Location| {
            if policy.is_source_list(&target) { Self::ProjectedReady(target) } else { Self::Copies(target) }
        };
        let generation = policy.publish.contains(&Published::ObservedGeneration).then_some(Self::Generation);
        let ready = policy.publishes_ready().then_some(Self::PublishedReady);
        policy.project_to.clone().map(projection).into_iter().chain(ready).chain(generation).collect()
    }

    fn list(&self) -> Option<Location> {
        match self {
            Self::ProjectedReady(list) | Self::Copies(list) => Some(list.clone()),
            Self::PublishedReady => Some(Location::conditions()),
            Self::Generation => None,
        }
    }
}

pub(crate) struct Widening {
    /// A JSON patch for the CRD.
    pub(crate) patch: Value,
    /// What the patch leaves undone, and why.
    pub(crate) warnings: Vec<String>,
}

/// Makes room in every version of the CRD.
pub(crate) fn patch(manifest: &Value, policies: &PolicySet, namespace: &str) -> Result<Widening, String> {
    let crd = Crd::from_crd(manifest)?;
    let namespace = if crd.namespaced { namespace } else { "" };
    let policy_of =
        |version: &str, namespace| policies.resolve(&Target::kind(&crd.group, version, &crd.kind, namespace));
    let needs_of = |version: &str| {
        let mut policy = policy_of(version, namespace);
        policy.publish.extend(policies.published_for_some(&crd.group, &crd.kind));
        Room::needed_by(&policy)
    };
    let needs: Vec<_> = crd.versions.iter().map(|version| needs_of(&version.name)).collect();
    if needs.iter().all(Vec::is_empty) {
        return Err(
            "no profile or policy sets publish or conditions.projectTo for it; pass yours with --policy, or -n"
                .to_owned(),
        );
    }

    let mut widened = manifest.clone();
    let (mut operations, mut warnings) = (Vec::new(), Vec::new());
    for (index, (version, own)) in crd.versions.iter().zip(&needs).enumerate() {
        let place = format!("/spec/versions/{index}");
        let Some(schema) = widened.pointer_mut(&format!("{place}{ROOT}")) else { continue };
        let before = schema.clone();
        // The storage version holds what was written in any version.
        let rooms: Vec<_> = needs.iter().filter(|it| version.storage || *it == own).flatten().collect();
        for room in &rooms {
            widen(schema, room);
        }
        if !version.has_status && !own.is_empty() {
            warnings.push(format!("{} has no status subresource, so the guard never sees its writes", version.name));
        } else if let Err(why) = add_default(schema, own, &policy_of(&version.name, "")) {
            warnings.push(format!("in {}, a new object still reads as ready: {why}", version.name));
        }
        if *schema != before {
            // The paths are by index, so fail plainly if the versions have moved since.
            operations.push(json!({"op": "test", "path": format!("{place}/name"), "value": version.name}));
        }
    }
    let result = Crd::from_crd(&widened)?;
    for (version, own) in crd.versions.iter().zip(&needs) {
        own.iter().try_for_each(|room| check_room(&result, &version.name, room))?;
    }
    operations.extend(json_patch::diff(manifest, &widened).iter().map(|operation| json!(operation)));
    Ok(Widening { patch: operations.into(), warnings })
}

fn check_room(crd: &Crd, version: &str, room: &Room) -> Result<(), String> {
    let (target, samples) = match room.list() {
        Some(list) => (
            list.clone(),
            vec![(list.clone().index(0).key("type"), json!(READY)), (list.index(0).key("status"), json!("True"))],
        ),
        None => {
            (Location::status().key(OBSERVED_GENERATION), vec![(Location::status().key(OBSERVED_GENERATION), json!(1))])
        }
    };
    let schema = crd.schema(version).ok_or_else(|| format!("it has no version {version}"))?;
    match samples.iter().map(|(place, value)| schema.at(place).fit(value)).max() {
        Some(Fit::Unsure) => Err(format!(
            "in {version}, x-kubernetes-validations or another keyword that the guard does not evaluate applies to \
             {target}, so it would add nothing there"
        )),
        Some(Fit::Pruned | Fit::Refused) => Err(format!(
            "in {version}, {target} holds something other than {}",
            match room {
                Room::Generation => "an integer",
                Room::PublishedReady => "conditions",
                Room::ProjectedReady(_) | Room::Copies(_) => "conditions; project to another path",
            }
        )),
        Some(Fit::Stored) | None => Ok(()),
    }
}

/// Makes room in one version's `openAPIV3Schema`. Only loosens the schema. Idempotent.
fn widen(version: &mut Value, room: &Room) {
    let (target, last) = match room.list() {
        Some(list) => (list, new_list()),
        None => (Location::status().key(OBSERVED_GENERATION), json!({"type": "integer", "format": "int64"})),
    };
    let keys: Vec<_> =
        target.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None }).collect();
    let mut schema = version;
    for (depth, key) in keys.iter().enumerate() {
        let missing = if depth + 1 == keys.len() { last.clone() } else { json!({"type": "object"}) };
        let Some(child) = declared(schema, key, missing) else { return };
        schema = child;
    }
    if let Some(entry) = schema.get_mut("items") {
        widen_entry(entry, room);
    }
}

/// Gives `status` a default that does not read as ready, for the time until the controller's first write.
fn add_default(version: &mut Value, rooms: &[Room], for_every_object: &Policy) -> Result<(), String> {
    let Some(room) = [Room::PublishedReady, Room::Generation].into_iter().find(|it| rooms.contains(it)) else {
        return Ok(());
    };
    if !Room::needed_by(for_every_object).contains(&room) {
        return Err("only some objects get publish, and a default would hang the waits on the others".to_owned());
    }
    let (field, value) = if room == Room::PublishedReady {
        let (status, reason) = derived::published_as(Health::Unknown);
        let message = format!("{PUBLISHED_PREFIX}the controller has not written a status yet");
        let time = "1970-01-01T00:00:00Z";
        let ready = json!({"type": READY, "status": status.as_str(), "reason": reason, "message": message, "lastTransitionTime": time});
        ("conditions", json!([ready]))
    } else {
        (OBSERVED_GENERATION, json!(NOT_OBSERVED))
    };
    let keeps_unknown_fields = version["x-kubernetes-preserve-unknown-fields"] == true;
    if keeps_unknown_fields && version["properties"]["status"].is_null() {
        version["properties"]["status"] = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    }
    let Some(status) = version.pointer_mut("/properties/status") else { return Ok(()) };
    let mut default = status.get("default").filter(|it| it.is_object()).cloned().unwrap_or_else(|| json!({}));
    match default.get_mut(field) {
        Some(Value::Array(conditions)) if conditions.iter().all(|it| it["type"] != READY) => {
            conditions.push(value[0].clone());
        }
        Some(_) => {}
        None => default[field] = value,
    }
    // Dropping `required` is no way out: a typed client could not read a status without those fields.
    if !crate::model::schema::accepts(status, &default) {
        return Err(format!(
            "the schema of status does not take a default with only {field}, as when it requires other fields"
        ));
    }
    status["default"] = default;
    Ok(())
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
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["type"],
        "items": {"type": "object", "required": ["type", "status"]},
    })
}

fn widen_entry(entry: &mut Value, room: &Room) {
    let text = json!({"type": "string"});
    for field in ["type", "status", "reason", "message", "severity"] {
        declared(entry, field, text.clone());
    }
    declared(entry, "lastTransitionTime", json!({"type": "string", "format": "date-time"}));
    if !matches!(room, Room::ProjectedReady(_)) {
        declared(entry, "observedGeneration", json!({"type": "integer", "format": "int64"}));
    }

    allow(entry, "status", &ConditionStatus::ALL.map(ConditionStatus::as_str));
    match entry.pointer_mut("/properties/type").and_then(Value::as_object_mut) {
        Some(type_schema) if matches!(room, Room::Copies(_)) => drop(type_schema.remove("enum")),
        _ => allow(entry, "type", &[READY]),
    }
    if *room == Room::PublishedReady {
        allow(entry, "type", &[STALLED]);
        allow(entry, "reason", &Health::ALL.map(|health| derived::published_as(health).1));
    }
}

fn allow(entry: &mut Value, field: &str, words: &[&str]) {
    if let Some(Value::Array(allowed)) = entry.pointer_mut(&format!("/properties/{field}/enum")) {
        let missing: Vec<_> = words.iter().map(|word| Value::from(*word)).filter(|it| !allowed.contains(it)).collect();
        allowed.extend(missing);
    }
}

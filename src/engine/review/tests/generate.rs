//! Generates schemas, policies and writes from a tape of bytes. A zero byte picks the plainest choice, so shrinking
//! the tape simplifies a failure.
//!
//! The differential test against a real API server includes this file too, so it uses nothing of the crate.

use serde_json::{Map, Value, json};

pub struct Dice<'a>(pub std::slice::Iter<'a, u8>);

impl Dice<'_> {
    pub fn below(&mut self, sides: usize) -> usize {
        self.0.next().map_or(0, |byte| usize::from(*byte) % sides)
    }

    pub fn one_in(&mut self, sides: usize) -> bool {
        self.below(sides) == sides - 1
    }

    /// One of the entries of a JSON list.
    fn pick(&mut self, choices: Value) -> Value {
        let Value::Array(mut choices) = choices else { unreachable!("choices are a list") };
        choices.swap_remove(self.below(choices.len()))
    }
}

pub fn policy(name: &str, spec: &Value) -> Value {
    json!({"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": name}, "spec": spec})
}

pub fn crd(group: &str, status: &Value) -> Value {
    let spec = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let schema = json!({"type": "object", "properties": {"spec": spec, "status": status}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{group}")},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{
                "name": "v1", "served": true, "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}

/// `null` stands for an absent field.
fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}

fn with_rule(mut schema: Value, rule: &str) -> Value {
    schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
    schema
}

fn list_schema(dice: &mut Dice) -> Value {
    let text = json!({"type": "string"});
    let word = json!({"type": "string", "maxLength": 20});
    let mut properties = without_nulls(json!({
        "type": dice.pick(json!([word, word, word, {"type": "string", "enum": ["Ready", "Synced", "Succeeded"]}])),
        "status": dice.pick(json!([
            word, word, word,
            {"type": "string", "enum": ["True", "False", "Unknown"]},
            {"type": "string", "enum": ["True", "False", "Established", "Pending", "Error"]},
            with_rule(word.clone(), "self != 'Unknown'"),
        ])),
        "reason": dice.pick(json!([
            text, text, null,
            {"type": "string", "pattern": "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"},
            {"type": "string", "enum": ["Checked", "Failed"]},
            {"type": "string", "default": "Checked"},
            with_rule(word.clone(), "self != 'Failed'"),
        ])),
        "message": dice.pick(json!([text, text, {"type": "string", "maxLength": 12}, null])),
        "lastTransitionTime": dice.pick(json!([{"type": "string", "format": "date-time"}, text, text, null])),
        "severity": dice.pick(json!([text, null, {"type": "string", "default": "Info"}])),
        "observedGeneration": {"type": "integer", "format": "int64"},
        "lastUpdateTime": text,
    }));
    if dice.one_in(12) {
        properties["status"] = json!({"type": "boolean"});
    }
    let optional = ["reason", "lastTransitionTime"].into_iter();
    let required = optional.filter(|field| dice.one_in(4) && properties.get(field).is_some());
    let required: Vec<_> = ["type", "status"].into_iter().chain(required).collect();
    let mut items = json!({"type": "object", "required": required, "properties": properties});
    if dice.one_in(10) {
        items = with_rule(items, "self.type != 'Deprecated'");
    }
    let mut list = json!({"type": "array", "items": items, "maxItems": dice.pick(json!([8, 8, 8, 2]))});
    if dice.one_in(3) {
        list["x-kubernetes-list-type"] = "map".into();
        list["x-kubernetes-list-map-keys"] = json!(["type"]);
    }
    list
}

/// The schema of a status that [`statuses`] fills.
pub fn status_schema(dice: &mut Dice) -> Value {
    let free = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    if dice.one_in(6) {
        return free;
    }
    let conditions = list_schema(dice);
    let nested = dice.pick(json!([conditions, {"type": "array", "items": free}]));
    let mut targets = json!({
        "type": "array", "maxItems": 4,
        "items": {"type": "object", "required": ["ref"], "properties": {"ref": {"type": "string"}, "conditions": nested}},
    });
    if dice.one_in(2) {
        targets["x-kubernetes-list-type"] = "map".into();
        targets["x-kubernetes-list-map-keys"] = json!(["ref"]);
    }
    let projected =
        if dice.one_in(2) { list_schema(dice) } else { dice.pick(json!([{"type": "array", "items": free}, null])) };
    let mut status = json!({"type": "object", "properties": without_nulls(json!({
        "observedGeneration": {"type": "integer"},
        "conditions": conditions,
        "projected": projected,
        "targets": targets,
        "steps": {"type": "array", "items": free},
        "attempts": {"type": "array", "items": {"type": "integer"}},
        "completionTime": dice.pick(json!([{"type": "string", "format": "date-time"}, {"type": "string"}, null])),
        "size": {"type": "integer"},
        "endpoints": {"type": "array", "items": {"type": "string"}},
    }))});
    if dice.one_in(12) {
        status["required"] = json!(["endpoints"]);
    }
    if dice.one_in(8) {
        let no_true =
            "!has(self.conditions) || self.conditions.all(c, string(c.status) != 'True' || c.type == 'Synced')";
        let rule = if projected.is_null() || dice.one_in(2) { no_true } else { "!has(self.projected)" };
        status = with_rule(status, rule);
    }
    status
}

/// The rules whose actions are varied, each with those that it takes besides Ignore and Warn. Any other rule runs with
/// its default action.
pub const RULES: [(&str, &[&str]); 20] = [
    ("stale-condition", &["Deny", "Repair"]),
    ("lagging-condition", &["Deny", "Repair"]),
    ("unconfirmed-condition", &["Deny", "Repair"]),
    ("legacy-status", &["Deny", "Repair"]),
    ("transition-time-churn", &["Repair"]),
    ("condition-order-churn", &["Repair"]),
    ("volatile-field-churn", &["Repair"]),
    ("transition-time-stuck", &["Repair"]),
    ("transition-time-invalid", &["Repair"]),
    ("generation-ahead", &["Deny"]),
    ("generation-regressed", &["Deny"]),
    ("duplicate-condition", &["Deny", "Repair"]),
    ("message-too-long", &["Repair"]),
    ("reason-invalid", &["Repair"]),
    ("premature-completion", &["Deny", "Repair"]),
    ("completion-time-missing", &["Repair"]),
    ("completion-time-churn", &["Repair"]),
    ("run-reopened", &["Deny"]),
    ("deprecated-model", &["Repair"]),
    ("leftover-condition", &["Repair"]),
];

pub fn policy_spec(dice: &mut Dice) -> Value {
    let mut rules = Map::new();
    for (rule, own) in RULES {
        if dice.one_in(2) {
            let actions = [own, own, &["Warn", "Ignore"]].concat();
            rules.insert(rule.to_owned(), actions[dice.below(actions.len())].into());
        }
    }
    let volatile = json!({
        "fields": ["status.conditions[].lastUpdateTime"],
        "messagePatterns": ["trace-[0-9]+"],
        "unorderedLists": ["status.endpoints"],
    });
    let completion = json!({"waitOn": ["Failed"], "embeddedChildren": "status.steps[]", "retries": "status.attempts"});
    without_nulls(json!({
        "rules": rules,
        "conditions": without_nulls(json!({
            "lists": [{"path": "status.conditions"}, {"path": "status.targets[].conditions", "keys": ["ref"]}],
            "summary": dice.pick(json!([null, null, ["*"], []])),
            "transitionOn": dice.pick(json!([null, ["status"], ["status", "reason", "message", "severity"]])),
            "projectTo": dice.pick(json!([null, null, null, null, "status.projected", "status.conditions"])),
        })),
        "volatile": dice.pick(json!([null, volatile])),
        "completion": dice.pick(json!([null, completion])),
        "deprecation": dice.pick(json!([null, null, null, {"when": "spec.old", "message": "Use Gadget."}])),
    }))
}

pub fn with_publish(dice: &mut Dice, mut spec: Value) -> Value {
    spec["publish"] = dice.pick(json!([null, null, null, null, ["Ready"], ["Ready", "Stalled", "observedGeneration"]]));
    without_nulls(spec)
}

const FIELDS: [&str; 6] = ["status", "reason", "message", "lastTransitionTime", "observedGeneration", "lastUpdateTime"];

fn field_value(dice: &mut Dice, field: &str) -> Value {
    let (usual, odd) = match field {
        "type" => (json!(["Ready", "Succeeded", "Synced"]), json!(["Deprecated", "Link", "Reconciling"])),
        "status" => (
            json!(["True", "False", "Unknown", "True"]),
            json!(["Established", "Pending", "Error", "Degraded", true, " true"]),
        ),
        "reason" => (json!(["Checked", "Failed"]), json!([null, "", "pull failed", "404", "NotReassessed"])),
        "message" => (json!(["fine", null, "trace-1", "trace-2"]), json!(["a message that runs\n long é"])),
        "lastTransitionTime" => (
            json!(["2025-03-01T10:00:00Z", "2025-03-01T10:05:00Z"]),
            json!([null, "1970-01-01T00:00:00Z", "2999-01-01T00:00:00Z", "2025-03-01T10:05:00+0000", "soon"]),
        ),
        "observedGeneration" => (json!([null, 1, 2, null]), json!([3, 7, 0])),
        _ => (json!([null]), json!(["noon", "dusk"])),
    };
    if dice.one_in(5) { dice.pick(odd) } else { dice.pick(usual) }
}

fn condition(dice: &mut Dice, position: usize) -> Value {
    let mut fields: Map<_, _> = FIELDS.iter().map(|field| ((*field).to_owned(), field_value(dice, field))).collect();
    let usual = ["Ready", "Succeeded", "Synced"][position % 3];
    fields.insert("type".to_owned(), if dice.one_in(6) { field_value(dice, "type") } else { usual.into() });
    without_nulls(fields.into())
}

fn conditions(dice: &mut Dice) -> Value {
    let first = dice.below(3);
    let count = dice.pick(json!([1, 2, 3, 2, 0])).as_u64().unwrap();
    let mut list: Vec<_> = (0..count).zip(first..).map(|(_, at)| condition(dice, at)).collect();
    if dice.one_in(8) {
        // A controller may have forgotten to clear it.
        let name = dice.pick(json!(["ReconcileFailed", "Reconciling"]));
        list.push(
            json!({"type": name, "status": "True", "reason": "Checked", "lastTransitionTime": "2025-03-01T10:00:00Z"}),
        );
    }
    list.into()
}

fn status_field(dice: &mut Dice, field: &str) -> Value {
    let step = |status| json!({"conditions": [{"type": "Succeeded", "status": status}]});
    match field {
        "observedGeneration" => dice.pick(json!([1, 2, 2, 1, 1, 1, null, 7])),
        "conditions" => conditions(dice),
        "targets" if dice.one_in(4) => {
            let mut targets = ["east", "west"].map(|name| json!({"ref": name, "conditions": conditions(dice)}));
            targets.rotate_left(dice.below(2));
            targets.into_iter().collect()
        }
        "steps" => dice.pick(json!([null, [step("True")], [step("True"), step("Unknown")]])),
        "attempts" => dice.pick(json!([null, null, [1]])),
        "completionTime" => dice.pick(json!([null, null, "2025-03-01T10:05:00Z", "2025-03-01T10:09:00Z"])),
        "size" => dice.pick(json!([1, 2])),
        "endpoints" => dice.pick(json!([["a", "b"], ["b", "a"], null])),
        _ => Value::Null,
    }
}

const STATUS_FIELDS: [&str; 8] =
    ["observedGeneration", "conditions", "targets", "steps", "attempts", "completionTime", "size", "endpoints"];

/// A stored status, and a written one that differs from it in a few ways. Generations suit an object at generation 2.
pub fn statuses(dice: &mut Dice) -> (Value, Value) {
    let stored: Map<_, _> =
        STATUS_FIELDS.iter().map(|field| ((*field).to_owned(), status_field(dice, field))).collect();
    let stored = without_nulls(stored.into());
    let mut written = stored.clone();
    for _ in 0..=dice.below(3) {
        change(dice, &mut written);
    }
    (stored, written)
}

fn change(dice: &mut Dice, status: &mut Value) {
    let choice = dice.below(12);
    if choice < 3 || choice == 11 {
        let field = if choice == 11 { "completionTime" } else { STATUS_FIELDS[dice.below(STATUS_FIELDS.len())] };
        status[field] = status_field(dice, field);
        *status = without_nulls(status.take());
        return;
    }
    if choice == 3 || choice == 10 {
        status["observedGeneration"] = 2.into();
        return;
    }
    let nested = status.get("targets").is_some() && dice.one_in(2);
    let list = status.pointer_mut(if nested { "/targets/0/conditions" } else { "/conditions" });
    let list = list.and_then(Value::as_array_mut).unwrap();
    match choice {
        4 => list.reverse(),
        5 => list.push(condition(dice, list.len())),
        _ if list.is_empty() => {}
        _ => {
            let at = dice.below(list.len());
            let field = if choice == 6 { "lastTransitionTime" } else { FIELDS[dice.below(FIELDS.len())] };
            list[at][field] = field_value(dice, field);
            list[at] = without_nulls(list[at].take());
        }
    }
}

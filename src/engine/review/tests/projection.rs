//! The entries that the guard derives.

use serde_json::{Value, json};

use super::{LATER, NOW, Write, condition, plain};
use crate::engine::review::Purpose;
use crate::policy::Action::{Repair, Warn};
use crate::policy::Mode;

fn projecting(stored: Value, written: Value) -> Write {
    let lists = json!([{"path": "status.own"}, {"path": "status.more"}]);
    let conditions = json!({"lists": lists, "projectTo": "status.conditions", "optional": ["Extra"]});
    Write::new(stored, written).policy(&json!({"conditions": conditions}))
}

fn ready(status: &Value) -> &Value {
    status["conditions"].as_array().unwrap().iter().find(|condition| condition["type"] == "Ready").unwrap()
}

#[test]
fn sources_keep_their_words_and_get_standard_copies() {
    let written = json!({
        "own": [plain("Net", "Established"), {"type": "Auth", "status": "SomeNotReady"}, plain("Odd", "Wobbly")],
        "more": [plain("Net", "Error")],
    });
    let mut expected = written.clone();
    expected["conditions"] = json!([
        {"type": "Auth", "status": "False", "severity": "Warning", "reason": "SomeNotReady", "lastTransitionTime": NOW},
        condition("Net", "False", &json!({"severity": "Error"})),
        plain("Odd", "Unknown"),
        {
            "type": "Ready", "status": "False", "severity": "Error", "reason": "ConditionsFailed",
            "message": "Derived by status-guard: Widget: Failing: Auth, Net (this whole list is derived)",
            "lastTransitionTime": NOW,
        },
    ]);
    assert_eq!(projecting(Value::Null, written).result(), expected);
}

#[test]
fn an_optional_condition_may_be_unknown_but_not_false() {
    for (net, extra, expected) in
        [("Established", "None", "True"), ("Pending", "Established", "Unknown"), ("Established", "Error", "False")]
    {
        let result = projecting(Value::Null, json!({"own": [plain("Net", net), plain("Extra", extra)]})).result();
        assert_eq!(ready(&result)["status"], expected, "{net}, {extra}");
    }
}

#[test]
fn our_entries_are_never_inputs() {
    let written =
        json!({"own": [plain("Net", "Error")], "conditions": [plain("Ready", "True"), plain("Gone", "True")]});
    let result = projecting(Value::Null, written).result();
    assert_eq!((&ready(&result)["status"], result["conditions"].as_array().unwrap().len()), (&json!("False"), 2));

    let cleared = projecting(result.clone(), json!({"own": [], "conditions": result["conditions"]}));
    let cleared = cleared.result();
    assert_eq!((&ready(&cleared)["status"], cleared["conditions"].as_array().unwrap().len()), (&json!("Unknown"), 1));
}

#[test]
fn a_client_that_drops_the_projection_stores_nothing_new() {
    let stored = projecting(Value::Null, json!({"own": [plain("Net", "Established")]})).result();
    let restamped = condition("Net", "Established", &json!({"lastTransitionTime": LATER}));
    let mut write = projecting(stored.clone(), json!({"own": [restamped]}));
    write.now = "2025-03-02T00:00:00Z".parse().unwrap();
    assert_eq!(write.result(), stored);
    assert_eq!(write.findings(), [("transition-time-churn", Repair), ("legacy-status", Repair)]);
}

#[test]
fn a_source_list_as_the_target_gets_only_ready() {
    let policy = json!({"conditions": {"projectTo": "status.conditions"}});
    let result = Write::new(Value::Null, json!({"conditions": [plain("Net", "Established")]})).policy(&policy).result();
    let message = "Derived by status-guard: Widget: every condition is met";
    let ready = json!({"type": "Ready", "status": "True", "reason": "AllConditionsMet", "message": message, "lastTransitionTime": NOW});
    assert_eq!(result["conditions"], json!([plain("Net", "Established"), ready]));
}

#[test]
fn a_schema_that_cannot_hold_the_projection_is_told_to_widen_once() {
    let own = json!({"type": "array", "items": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let schema = json!({"type": "object", "properties": {"own": own}});
    let written = json!({"own": [plain("Net", "Established")]});
    let first = projecting(Value::Null, written.clone()).schema(&schema);
    assert_eq!((first.findings(), first.result()), (vec![("legacy-status", Warn)], written.clone()));
    assert!(first.mutate().warnings()[0].contains("status-guard widen"));
    assert_eq!(projecting(written.clone(), written).schema(&schema).findings(), []);
}

/// A CRD whose conditions have these types, and these fields besides.
fn with_types(types: &[&str], fields: &[&str]) -> Value {
    let mut properties = json!({"type": {"type": "string", "enum": types}});
    for field in [&["status", "reason", "message", "lastTransitionTime"], fields].concat() {
        properties[field] = json!({"type": "string"});
    }
    let entry = json!({"type": "object", "properties": properties});
    json!({"type": "object", "properties": {"conditions": {"type": "array", "items": entry}}})
}

#[test]
fn while_a_crd_changes_ready_is_current_or_absent() {
    let write = |stored: &Value, written| {
        let policy = json!({"conditions": {"projectTo": "status.conditions"}});
        Write::new(stored.clone(), written).policy(&policy).schema(&with_types(&["Net", "Dns", "Ready"], &["severity"]))
    };
    let stored = write(&Value::Null, json!({"conditions": [plain("Net", "Established")]})).result();
    let failing = |type_name| {
        let failure = condition(type_name, "Error", &json!({"lastTransitionTime": LATER}));
        write(&stored, json!({"conditions": [failure, ready(&stored)]}))
    };
    // The former schema lacks only a field of ours, or the writer's own new type.
    for (type_name, fields) in [("Net", &[][..]), ("Dns", &["severity"])] {
        let result = failing(type_name).former_schema(&with_types(&["Net", "Ready"], fields)).result();
        assert_eq!(ready(&result)["status"], "False", "{type_name}");
    }

    let mut narrow = with_types(&["Net", "Ready"], &[]);
    narrow["properties"]["conditions"]["items"]["properties"]["status"]["enum"] =
        json!(["Error", "Established", "True"]);
    let blocked = failing("Net").former_schema(&narrow);
    assert_eq!(blocked.result()["conditions"], json!([blocked.written["status"]["conditions"][0]]));
    assert!(blocked.mutate().warnings()[0].contains("the CRD has only just changed"));

    let unchanged = write(&stored, stored.clone()).former_schema(&with_types(&["Net"], &[]));
    assert_eq!(unchanged.result(), stored);
}

fn deprecated(stored: Value, written: Value, message: &str) -> Write {
    let mut write =
        Write::new(stored, written).policy(&json!({"deprecation": {"when": "spec.old", "message": message}}));
    write.stored["spec"] = json!({"old": "yes"});
    write
}

#[test]
fn the_deprecation_mark_follows_the_policy_and_the_spec() {
    let unmarked = json!({"conditions": [plain("Ready", "True")]});
    let marked = deprecated(Value::Null, unmarked.clone(), "Move.").result();

    let mut reworded = deprecated(marked.clone(), marked.clone(), "Move now.");
    reworded.now = "2025-03-02T00:00:00Z".parse().unwrap();
    let mark = &reworded.result()["conditions"][1];
    assert_eq!((&mark["message"], &mark["lastTransitionTime"]), (&json!("Move now."), &json!(NOW)));

    let mut migrated = deprecated(marked.clone(), marked, "Move.");
    migrated.stored["spec"] = json!({});
    migrated.written["spec"] = json!({"old": "claimed by the writer"});
    assert_eq!((migrated.result(), migrated.findings()), (unmarked, vec![]));
}

#[test]
fn a_controllers_own_deprecated_condition_stands() {
    let own = json!({"conditions": [plain("Deprecated", "True")]});
    let write = deprecated(Value::Null, own.clone(), "Move.");
    assert_eq!((write.result(), write.findings()), (own, vec![]));
}

#[test]
fn a_derived_ready_is_withdrawn_when_projection_is_turned_off() {
    let projecting = json!({"conditions": {"projectTo": "status.conditions"}});
    let stored =
        Write::new(Value::Null, json!({"conditions": [plain("Net", "Established")]})).policy(&projecting).result();
    let mut failed = stored.clone();
    failed["conditions"][0] = condition("Net", "Error", &json!({"lastTransitionTime": LATER}));
    for action in ["Ignore", "Warn"] {
        let mut policy = projecting.clone();
        policy["rules"] = json!({"legacy-status": action});
        let result = Write::new(stored.clone(), failed.clone()).policy(&policy).result();
        assert_eq!(result["conditions"], json!([failed["conditions"][0]]), "{action}");
    }
}

#[test]
fn our_mark_makes_way_for_the_controllers_own_conditions() {
    let entry = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let schema =
        json!({"type": "object", "properties": {"conditions": {"type": "array", "maxItems": 2, "items": entry}}});
    let stored =
        deprecated(Value::Null, json!({"conditions": [plain("Ready", "True")]}), "Move.").schema(&schema).result();
    let mut written = stored.clone();
    written["conditions"].as_array_mut().unwrap().push(plain("Synced", "True"));
    let result = deprecated(stored, written, "Move.").schema(&schema).result();
    assert_eq!(result["conditions"], json!([plain("Ready", "True"), plain("Synced", "True")]));
}

#[test]
fn ready_is_not_true_until_liqo_has_added_its_conditions() {
    let ready_of = |status: Value| {
        ready(&Write::new(Value::Null, status).of_kind("core.liqo.io/v1beta1", "ForeignCluster").result())["status"]
            .clone()
    };
    let mut status = json!({"conditions": [plain("APIServerStatus", "None")]});
    assert_eq!([ready_of(json!({"role": "Unknown"})), ready_of(status.clone())], ["Unknown"; 2]);
    status["modules"] =
        json!({"networking": {"enabled": true, "conditions": [plain("NetworkConfigurationStatus", "Ready")]}});
    assert_eq!(ready_of(status.clone()), "Unknown");
    status["modules"]["networking"]["conditions"]
        .as_array_mut()
        .unwrap()
        .push(plain("NetworkConnectionStatus", "Established"));
    assert_eq!(ready_of(status.clone()), "True");
    json_patch::merge(&mut status, &json!({"conditions": null, "apiServerUrl": "https://east.test"}));
    assert_eq!(ready_of(status), "Unknown");
}

#[test]
fn what_was_derived_is_withdrawn_in_any_mode_once_its_policy_is_deleted() {
    let own = json!({"own": [plain("Net", "true")]});
    let published = Write::new(Value::Null, own.clone()).policy(&json!({"publish": ["Ready"]}));
    for write in [projecting(Value::Null, own.clone()), published] {
        let derived = write.result();
        assert_ne!(derived, own);
        let mut later = Write::new(derived.clone(), derived.clone());
        later.settings.mode = Mode::Audit;
        assert_eq!(later.result(), own);
        assert_eq!(
            later.run(Purpose::Inspect).findings().iter().filter(|it| it.rule == "stale-derived-field").count(),
            1
        );

        // A parent that copies its child's conditions owns them, and a dry run changes nothing.
        assert_eq!(later.clone().of_kind("example.test/v1", "Parent").result(), derived);
        later.settings.dry_run = true;
        assert_eq!(later.result(), derived);
    }
}

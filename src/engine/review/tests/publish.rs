//! `publish`.

use serde_json::{Value, json};

use super::{Write, condition, plain};
use crate::model::status::Entry;

/// The stored `observedGeneration` and conditions.
fn published(stored: Value, written: Value) -> String {
    let status = Write::new(stored, written).policy(&json!({"publish": ["Ready", "observedGeneration"]})).result();
    let conditions = Entry::all(status.get("conditions")).map(|it| format!(" {}={}", it.type_name, it.text("status")));
    status["observedGeneration"].to_string() + &conditions.collect::<String>()
}

#[test]
fn a_generation_is_copied_and_never_invented_and_the_default_does_not_stay() {
    let new = || json!({"observedGeneration": -1});
    let with = |ready| json!({"observedGeneration": -1, "conditions": [ready]});
    let stamped = condition("Ready", "True", &json!({"observedGeneration": 1}));
    assert_eq!(published(new(), with(stamped)), "1 Ready=True");
    assert_eq!(published(new(), with(plain("Ready", "True"))), "null Ready=True");
    assert_eq!(published(new(), json!({"observedGeneration": -1, "size": 1})), "-1 Ready=Unknown");
}

#[test]
fn a_failure_is_stalled_unless_the_controller_is_retrying() {
    assert_eq!(published(json!({}), json!({"phase": "Failed"})), "null Ready=False Stalled=True");
    let retrying = json!({"phase": "Failed", "conditions": [plain("Reconciling", "True")]});
    assert_eq!(published(json!({}), retrying), "null Reconciling=True Ready=False");
}

//! Whether a wait may end after an edit.

use std::time::Duration;

use serde_json::{Value, json};

use super::fixtures::{object, policy};
use crate::engine::health::Freshness::{self, Behind, Confirmed, Unconfirmed, Unsettled};
use crate::engine::health::WaitVerdict::{self, Failed, Ready, Waiting};
use crate::engine::health::{SinceEdit, WriteTimes, digest, judge, read};
use crate::model::status::Object;

const FRESH: SinceEdit = SinceEdit { is_answered: false, is_settled: false };
const ANSWERED: SinceEdit = SinceEdit { is_answered: true, is_settled: false };
const SETTLED: SinceEdit = SinceEdit { is_answered: false, is_settled: true };

fn judged(status: &Value, generation: i64, since: SinceEdit) -> (WaitVerdict, Freshness) {
    let judgement = judge(&read(status, &object("Widget"), &policy(&json!({}))), status, Some(generation), since);
    (judgement.verdict, judgement.freshness)
}

#[test]
fn a_status_for_an_older_generation_decides_nothing() {
    let ready = |word, of_status: Option<i64>, own: Option<i64>| {
        let reason = if word == "True" { "Synced" } else { "PullFailed" };
        let condition = json!({"type": "Ready", "status": word, "reason": reason, "observedGeneration": own});
        json!({"observedGeneration": of_status, "conditions": [condition]})
    };
    for (status, expected) in [
        (ready("True", Some(2), None), (Ready, Confirmed)),
        (ready("True", None, Some(2)), (Ready, Confirmed)),
        (ready("True", Some(2), Some(1)), (Waiting, Behind(1))),
        (ready("True", Some(1), Some(2)), (Waiting, Behind(1))),
        (ready("False", Some(1), Some(2)), (Failed, Confirmed)),
        (ready("False", Some(2), Some(1)), (Waiting, Behind(1))),
        (ready("True", Some(7), None), (Ready, Unconfirmed)),
        (json!({"observedGeneration": "1", "phase": "Failed"}), (Waiting, Behind(1))),
        (json!({"observedGeneration": 1}), (Waiting, Behind(1))),
        (
            json!({"phase": "Failed", "conditions": [{"type": "Degraded", "status": "False", "observedGeneration": 1}]}),
            (Waiting, Behind(1)),
        ),
    ] {
        assert_eq!(judged(&status, 2, SETTLED), expected, "{status}");
    }
}

#[test]
fn with_no_generation_a_status_counts_once_it_is_answered_or_settled() {
    for (phase, verdict) in [("Running", Ready), ("Failed", Failed), ("Wobbly", Waiting), ("Paused", Waiting)] {
        let status = json!({"phase": phase});
        assert_eq!(judged(&status, 1, FRESH), (verdict, Confirmed));
        assert_eq!(judged(&status, 2, FRESH), (Waiting, Unsettled));
        assert_eq!([ANSWERED, SETTLED].map(|since| judged(&status, 2, since)), [(verdict, Unconfirmed); 2]);
    }
}

#[test]
fn no_sign_of_health_passes_once_settled_and_no_status_never() {
    let mute = json!({"observedGeneration": 2, "address": "a"});
    assert_eq!([ANSWERED, SETTLED].map(|since| judged(&mute, 2, since)), [(Waiting, Confirmed), (Ready, Unconfirmed)]);
    for status in [Value::Null, json!({}), json!({"observedGeneration": -1, "phase": ""}), json!({"conditions": []})] {
        assert_eq!(judged(&status, 1, SETTLED).0, Waiting, "{status}");
    }
}

#[test]
fn managed_fields_tell_the_order_and_age_of_writes() {
    let history = |writes: &[(&str, &str, u8)]| {
        let manager = |(manager, field, second): &(&str, &str, u8)| json!({"manager": manager, "time": format!("2025-03-01T10:00:0{second}Z"), "fieldsV1": {*field: {}}});
        let managers: Vec<_> = writes.iter().map(manager).collect();
        WriteTimes::of(&Object::from_value(&json!({"metadata": {"managedFields": managers}})).unwrap())
    };
    let edit = ("helm", "f:spec", 2);
    assert!(history(&[edit, ("operator", "f:status", 3), ("operator", "f:metadata", 4)]).is_answered());
    assert!(!history(&[edit, ("operator", "f:status", 2)]).is_answered());
    assert!(!history(&[edit, ("status-guard", "f:status", 3)]).is_answered());
    assert!(!history(&[("operator", "f:status", 3)]).is_answered());

    let (now, settle) = ("2025-03-01T10:00:09Z".parse().unwrap(), Duration::from_secs(10));
    assert_eq!(history(&[edit]).left_to_settle(now, settle), Duration::from_secs(4));
    assert_eq!(history(&[]).left_to_settle(now, settle), settle);
}

#[test]
fn a_heartbeat_says_nothing_new() {
    let status = |phase, time| digest(&json!({"phase": phase, "checks": [{"at": time}]}));
    assert_eq!(status("Ready", "2025-03-01T10:00:00Z"), status("Ready", "2025-03-01T10:00:30Z"));
    assert_ne!(status("Ready", "2025-03-01T10:00:00Z"), status("Failed", "2025-03-01T10:00:00Z"));
}

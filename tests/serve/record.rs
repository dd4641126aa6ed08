//! `--record`, and `check` on what it wrote.

use std::fs;

use serde_json::{Value, json};

use crate::reviews::{ask, ready, review, stale};
use crate::support::command::run;
use crate::support::guard::{Guard, status_guard};
use crate::support::https::Caller;

#[tokio::test]
async fn a_recording_has_no_spec_but_what_the_rules_read_and_replays_as_it_was_judged() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("reviews.jsonl");
    let guard = Guard::start(&["--record", file.to_str().unwrap()]).await;
    let mut suspended = stale("Suspended");
    for side in ["object", "oldObject"] {
        suspended["request"][side]["spec"] = json!({"suspend": true, "password": "hunter2"});
        suspended["request"][side]["metadata"]["annotations"] = json!({"last-applied": "hunter2"});
    }
    for review in [&stale("Widget"), &suspended] {
        for route in ["/mutate", "/validate"] {
            ask(&Caller::of(&guard), route, review).await;
        }
    }
    guard.terminate().await.success();

    let text = fs::read_to_string(&file).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let specs: Vec<_> = lines.iter().map(|line| line["request"]["oldObject"].get("spec")).collect();
    assert_eq!(specs, [None, Some(&json!({"suspend": true}))]);
    assert!(!text.contains("hunter2") && lines[0]["requestReceivedTimestamp"].is_string(), "{text}");
    let replay = run(status_guard(&["check", "--fail-on=never", "-o=json", file.to_str().unwrap()]), "").await.json();
    assert_eq!(replay["findings"].as_array().unwrap().len(), 1);
    assert_eq!([&replay["findings"][0]["kind"], &replay["findings"][0]["rule"]], ["Widget", "stale-condition"]);
}

#[tokio::test]
async fn a_recording_stops_at_its_limit_and_the_webhook_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("reviews.jsonl");
    let guard = Guard::start(&["--record", file.to_str().unwrap(), "--record-limit=1"]).await;
    let mut status = ready(1, 1, "True");
    status["log"] = "x".repeat(300_000).into();
    for _ in 0..6 {
        assert_eq!(ask(&Caller::of(&guard), "/mutate", &review("Widget", &status)).await["allowed"], true);
    }
    guard.logged("the file has reached --record-limit").await;
    assert_eq!(fs::read_to_string(&file).unwrap().lines().count(), 3);
}

//! `--record`, and `check` on what it wrote.

use std::fs;
use std::os::unix::fs::PermissionsExt;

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

/// Records one review to a file that holds `content` and that everyone can read. Gives its text and mode afterwards.
async fn append_to(content: &str) -> (String, u32) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o666)).unwrap();
    let guard = Guard::start(&["--record", file.path().to_str().unwrap()]).await;
    ask(&Caller::of(&guard), "/mutate", &stale("Widget")).await;
    guard.terminate().await.success();
    (fs::read_to_string(&file).unwrap(), fs::metadata(&file).unwrap().permissions().mode() & 0o777)
}

#[tokio::test]
async fn an_existing_file_becomes_private() {
    let (text, mode) = append_to("").await;
    assert_eq!((text.lines().count(), mode), (1, 0o600));
}

#[tokio::test]
async fn a_review_starts_a_new_line_after_a_torn_one() {
    for (content, first) in [("{\"apiVer", "{\"apiVer"), ("{}\n", "{}")] {
        let (text, _) = append_to(content).await;
        let lines: Vec<_> = text.lines().collect();
        assert_eq!((lines.len(), lines[0]), (2, first));
        assert_eq!(serde_json::from_str::<Value>(lines[1]).unwrap()["kind"], "AdmissionReview");
    }
}

//! `audit --watch`.

use serde_json::{Value, json};

use super::fixtures::{Objects, Watch, columns, command, condition, parsed, ready, watches};
use crate::support::{ControlPlane, open_crd, run, status_guard, until};

fn restamped(second: u32) -> Value {
    let mut status = ready("True", 2, Some(2));
    status["conditions"][0]["lastTransitionTime"] = format!("2025-03-01T10:01:{second:02}Z").into();
    status
}

#[tokio::test]
async fn a_watch_ranks_writes_names_rivals_and_survives_a_restart() {
    let mut plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    for name in ["noisy", "contested", "abandoned", "edited"] {
        widgets.create(name, ready("True", if name == "abandoned" { 1 } else { 2 }, None)).await;
    }
    widgets.write("noisy", "looper", restamped(0)).await;
    let watch = Watch::start(&plane, "json").await;

    for second in 1..=8 {
        widgets.write("noisy", "looper", restamped(second)).await;
    }
    for (writer, word) in [("pessimist", "False"), ("optimist", "True")].repeat(3) {
        let mut flipped = condition("Ready", word, None);
        flipped["lastTransitionTime"] = jiff::Timestamp::now().to_string().into();
        widgets.write("contested", writer, json!({"conditions": [flipped]})).await;
    }
    watches(&plane, 1, 14).await;

    // A watch that has seen etcd's latest write can be resumed, even by a new API server.
    plane.kubectl(&["create", "namespace", "later"]).await.success();
    plane.restart_api_server().await;

    // The new API server has no history, so it tells the watch that it has expired. Wait for the one after the list.
    until("audit has listed again", async || {
        let metrics = crate::support::Metrics(plane.kubectl(&["get", "--raw=/metrics"]).await.stdout);
        metrics.sum("apiserver_request_total", &[("resource", "widgets"), ("verb", "LIST"), ("code", "200")]) > 0
    })
    .await;
    for second in 9..=12 {
        widgets.write("noisy", "looper", restamped(second)).await;
    }
    widgets.resize("edited", 3).await;
    watches(&plane, 1, 5).await;

    let output = watch.interrupt().await;
    let audit = parsed(&output);
    assert_eq!(output.code, Some(1));
    let expected = [
        "contested-condition optimist - 2",
        "contested-condition pessimist - 1",
        "generation-behind - abandoned 1",
        "transition-time-churn looper - 12",
    ];
    assert_eq!(columns(&audit["findings"], &["rule", "writer", "name", "count"]), expected);
    let watch = &audit["watch"];
    let writers = ["looper 12 12", "optimist 3 0", "pessimist 3 0", "user 1 0"];
    assert_eq!(columns(&watch["writers"], &["writer", "writes", "writesSaved"]), writers);
    assert_eq!(watch["objects"][0]["name"], "noisy");
    assert_eq!(
        watch["objects"][0]["fields"],
        json!([{"path": "status.conditions[Ready].lastTransitionTime", "writes": 12}])
    );
    let rate = 19.0 * 60.0 / watch["seconds"].as_f64().unwrap();
    assert!((watch["kinds"][0]["writesPerMinute"].as_f64().unwrap() - rate).abs() < 0.1, "{watch}");
    assert_eq!(columns(&watch["interrupted"], &["kind"]), ["Widget"]);

    let quiet = command(&plane, "audit widget/noisy --watch 1s").await;
    assert!(quiet.success().contains("0 stored writes in "), "{quiet:?}");
}

#[tokio::test]
async fn a_watch_leads_with_its_ranking_and_names_a_writer_that_flaps_however_deep_the_spec() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    widgets.create("flapping", ready("True", 2, Some(2))).await;
    let deep = format!("{}1{}", r#"{"a":"#.repeat(130), "}".repeat(130));
    plane
        .apply(&format!(
            r#"{{"apiVersion":"example.test/v1","kind":"Widget","metadata":{{"name":"deep"}},"spec":{deep}}}"#
        ))
        .await;
    let (as_json, as_table) = (Watch::start(&plane, "json").await, Watch::start(&plane, "table").await);
    for word in ["False", "True"].repeat(4) {
        let mut flipped = condition("Ready", word, Some(2));
        flipped["lastTransitionTime"] = jiff::Timestamp::now().to_string().into();
        widgets.write("flapping", "waverer", json!({"conditions": [flipped]})).await;
    }
    let write = ["patch", "widget/deep", "--subresource=status", "--type=merge", "-p", r#"{"status":{"size":1}}"#];
    plane.kubectl(&write).await.success();
    watches(&plane, 2, 18).await;

    let audit = parsed(&as_json.interrupt().await);
    assert_eq!(columns(&audit["findings"], &["rule", "writer"]), ["flapping-condition waverer"]);
    assert_eq!(columns(&audit["watch"]["objects"], &["name", "writes"]), ["deep 1", "flapping 8"]);
    assert!(audit["skipped"].is_null() && audit["watch"]["kinds"][0]["bytes"].as_u64() > Some(2000), "{audit}");
    let table = as_table.interrupt().await.stdout;
    assert!(table.find("BYTES").unwrap() < table.find("flapping-condition").unwrap(), "{table}");
}

#[tokio::test]
async fn a_watch_raises_the_soft_limit_of_open_files_and_fails_at_the_hard_one() {
    let plane = ControlPlane::start().await;
    let kinds: Vec<_> = (0..40).map(|index| open_crd(&format!("g{index}.test"), "Widget").to_string()).collect();
    plane.apply(&kinds.join("\n")).await;
    plane.kubectl(&["wait", "crd", "--all", "--for=condition=Established"]).await.success();
    let watch_with = async |limit: &str| {
        let mut shell = plane.aim(std::process::Command::new("sh"));
        shell.args(["-c", &format!("ulimit {limit} 32 && exec \"$0\" audit --watch=2s -o json")]);
        shell.arg(status_guard(&[]).get_program());
        run(shell, "").await
    };
    let raised = watch_with("-Sn").await;
    assert!(raised.json()["skipped"].is_null() && raised.json()["errors"].is_null(), "{raised:?}");
    super::fixtures::assert_error(&watch_with("-n").await, "open files");
}

#[tokio::test]
async fn a_watch_picks_up_a_crd_that_is_created_later_and_one_that_is_created_again() {
    let plane = ControlPlane::start().await;
    let watch = Watch::start(&plane, "json").await;
    let mut events = 0;
    for round in 0..2 {
        let widgets = Objects::of_new_kind(&plane, "Widget").await;
        watches(&plane, 1, events).await;
        widgets.create("stale", ready("True", 2, Some(1))).await;
        events += 3;
        watches(&plane, 1, events).await;
        if round == 0 {
            plane.kubectl(&["delete", "crd", "widgets.example.test"]).await.success();
            events += 1;
            until("the watch has found the kind gone", async || {
                plane.metrics().await.sum("apiserver_longrunning_requests", &[("group", "example.test")]) == 0
            })
            .await;
        }
    }

    let audit = parsed(&watch.interrupt().await);
    assert_eq!(columns(&audit["watch"]["kinds"], &["kind", "writes"]), ["Widget 4"]);
    let expected = ["stale-condition - stale 1", "stale-condition operator - 2"];
    assert_eq!(columns(&audit["findings"], &["rule", "writer", "name", "count"]), expected);
    assert!(audit["objects"] == 1 && audit["skipped"].is_null() && audit["errors"].is_null(), "{audit}");
}

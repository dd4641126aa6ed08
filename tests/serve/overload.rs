//! Too much, too slow and too many.

use std::sync::Arc;

use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::reviews::{is_denied, ready, review, stale, stale_of_size};
use crate::support::guard::Guard;
use crate::support::https::{Caller, head};
use crate::support::wait::{PATIENCE, until};

const REFUSED: &str = "status_guard_requests_refused_total";

fn charts_memory_limit() -> u64 {
    let values: serde_json::Value =
        serde_saphyr::from_str(include_str!("../../charts/status-guard/values.yaml")).unwrap();
    values["resources"]["limits"]["memory"].as_str().unwrap().strip_suffix("Mi").unwrap().parse().unwrap()
}

/// Sends 200 copies of `body` at once, and a small review among them.
async fn flood(what: &str, rule: &str, body: Vec<u8>) {
    let mut command = Guard::command(&["--mode=enforce", "--read-timeout=90s"]);
    command.env("TOKIO_WORKER_THREADS", "2");
    let guard = Guard::spawn(command).await.ready().await;
    let (caller, body) = (Caller::of(&guard), Arc::new(body));
    let mut connections = Vec::new();
    for _ in 0..200 {
        connections.push(caller.connect().await.unwrap());
    }
    let mut calls = JoinSet::new();
    for mut connection in connections {
        let body = Arc::clone(&body);
        calls.spawn(async move { connection.post("/mutate", &body).await });
    }
    // Of another kind, since the flood uses up the one denial of its own object.
    assert!(is_denied(&caller, &stale("Gadget")).await);

    // A caller that is too busy to read its 503 in time finds its connection reset.
    let answers = calls.join_all().await.into_iter().flatten();
    let (judged, told): (Vec<_>, Vec<_>) = answers.partition(|it| it.status == 200);
    assert!(!judged.is_empty() && judged.iter().all(|it| it.body.contains(rule)));
    assert!(!told.is_empty() && told.iter().all(|it| it.status == 503 && !it.headers.contains("retry-after")));
    let shed = guard.metrics().await.sum(REFUSED, &[]);
    assert_eq!(judged.len() as u64 + shed, 200);
    assert_eq!(caller.post("/mutate", &body).await.unwrap().status, 200);
    if let Some(peak) = guard.peak_memory() {
        println!("{what}: {} judged, {shed} shed, peak memory {peak} MiB", judged.len());
        assert!(peak < charts_memory_limit(), "{peak} MiB");
    }
}

#[tokio::test]
async fn two_hundred_large_specs_at_once_stay_under_the_charts_memory_limit() {
    flood("6 MB of spec", "stale-condition", stale_of_size(6_000_000)).await;
}

/// Unlike a spec, a status is built in memory. This one has about as many maps and values as are still judged,
/// and needs a repair.
#[tokio::test]
async fn two_hundred_large_statuses_at_once_stay_under_the_charts_memory_limit() {
    let mut review = review("Widget", &ready(2, 2, "Established"));
    let entry: serde_json::Value = ('a'..='h').map(|key| (key.to_string(), "x")).collect();
    let entries = vec![entry; 49_000];
    for object in ["object", "oldObject"] {
        review["request"][object]["status"]["inventory"] = entries.clone().into();
    }
    flood("6 MB of status", "legacy-status", review.to_string().into_bytes()).await;
}

#[tokio::test]
async fn idle_and_slow_connections_make_way() {
    let guard = Guard::start(&["--mode=enforce", "--max-connections=12", "--read-timeout=1h"]).await;
    let caller = Caller::of(&guard);
    let (mut silent, mut dawdlers) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        silent.push(TcpStream::connect(guard.address).await.unwrap());
        for start in [String::new(), "POST /mut".to_owned(), head("/mutate", 8 << 20) + "{"] {
            let mut connection = caller.connect().await.unwrap();
            connection.send(start).await.unwrap();
            dawdlers.push(connection);
        }
    }
    guard.metric_reaches("status_guard_connections", &[], 12).await;
    assert_eq!(guard.metrics().await.sum(REFUSED, &[("reason", "too_many_connections")]), 28);
    assert!(is_denied(&caller, &stale("Widget")).await);
    assert_eq!(caller.post("/mutate", &stale_of_size(8 << 20)).await.unwrap().status, 200);
}

#[tokio::test]
async fn stalled_uploads_give_up_their_memory_and_never_hold_up_a_small_review() {
    let guard = Guard::start(&["--mode=enforce", "--read-timeout=1h"]).await;
    let (caller, large) = (Caller::of(&guard), stale_of_size(8 << 20));
    let mut stalled = Vec::new();
    until("stalled uploads have taken the whole budget", async || {
        let mut connection = caller.connect().await.unwrap();
        connection.send([head("/mutate", large.len()).as_bytes(), &large[..100_000]].concat()).await.ok();
        stalled.push(connection);
        guard.metrics().await.sum(REFUSED, &[("reason", "overloaded")]) > 0
    })
    .await;
    assert!(is_denied(&caller, &stale("Widget")).await);
    until("a large review gets through", async || caller.post("/mutate", &large).await.unwrap().status == 200).await;
}

#[tokio::test]
async fn a_slow_handshake_head_or_body_is_cut_off_but_an_idle_connection_is_not() {
    let guard = Guard::start(&["--mode=enforce", "--read-timeout=3s"]).await;
    let (caller, small) = (Caller::of(&guard), stale_of_size(2000));
    let mut idle = caller.connect().await.unwrap();
    assert_eq!(idle.post("/mutate", &small).await.unwrap().status, 200);

    let mut silent = TcpStream::connect(guard.address).await.unwrap();
    let cut_off = async |start: String| {
        let mut connection = caller.connect().await.unwrap();
        connection.send(start).await.unwrap();
        // A trickle of bytes must not restart the clock.
        until("the connection is cut off", async || connection.send("x").await.is_err()).await;
    };
    tokio::join!(cut_off("POST /mutate HTTP/1.1\r\nX: ".to_owned()), cut_off(head("/mutate", 50_000)));
    assert_eq!(tokio::time::timeout(PATIENCE, silent.read(&mut [0])).await.unwrap().unwrap(), 0);

    assert_eq!(guard.metrics().await.sum(REFUSED, &[("reason", "too_slow")]), 3);
    assert_eq!(idle.post("/mutate", &small).await.unwrap().status, 200);
}

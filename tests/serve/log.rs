//! The log of a review.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::reviews::{UID, ask, stale};
use crate::support::guard::{Guard, Metrics, get};
use crate::support::https::Caller;
use crate::support::wait::{eventually, until};

#[tokio::test]
async fn a_findings_line_has_its_reviews_uid_at_every_level() {
    for level in ["warn", "info", "debug"] {
        let guard =
            Guard::start(&["--log-level", &format!("info,status_guard::server::webhook::admission={level}")]).await;
        ask(&Caller::of(&guard), "/mutate", &stale("Widget")).await;
        assert_eq!(guard.logged("Ready describes generation 1").await["span"]["uid"], UID, "{level}");
    }
}

#[tokio::test]
async fn a_log_that_nobody_reads_loses_lines_and_holds_nothing_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Guard::command(&["--log-level=debug"]);
    let mut child = command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut lines = log.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let listening = lines.find(|line| line["message"] == "listening").unwrap();
    let [webhook, metrics] = ["webhook", "metrics"].map(|it| listening[it].as_str().unwrap().parse().unwrap());
    let caller = Caller::new(webhook, "localhost", &std::fs::read(folder.path().join("certs/ca.crt")).unwrap(), None);

    let (mut connection, mut kinds) = (caller.connect().await.unwrap(), 0..);
    until("lines are dropped", async || {
        for kind in kinds.by_ref().take(200) {
            let review = stale(&format!("Widget{kind}"));
            assert_eq!(connection.post("/mutate", review.to_string().as_bytes()).await.unwrap().status, 200);
        }
        Metrics(get(metrics, "/metrics").await.1).sum("status_guard_log_lines_dropped_total", &[]) > 0
    })
    .await;
    assert_eq!(get(metrics, "/healthz").await.0, 200);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(eventually("it exits", async || child.try_wait().unwrap().ok_or("not yet")).await.success());
    child.wait().unwrap();
}

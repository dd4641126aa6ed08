//! Starting and stopping.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;
use tokio::net::TcpStream;

use crate::reviews::stale_of_size;
use crate::support::command::run;
use crate::support::guard::{Guard, binary, status_guard};
use crate::support::https::{Caller, head};
use crate::support::wait::until;

#[tokio::test]
async fn after_sigterm_it_is_unready_and_ends_each_connection_with_an_answer() {
    let mut guard = Guard::start(&["--shutdown-delay=1h"]).await;
    let (caller, body) = (Caller::of(&guard), stale_of_size(2000));
    let mut kept_alive = caller.connect().await.unwrap();
    assert!(!kept_alive.post("/mutate", &body).await.unwrap().headers.contains("connection: close"));
    assert_eq!(guard.get("/readyz").await.0, 200);

    guard.process.signal(Signal::TERM);
    until("it is unready", async || guard.get("/readyz").await.0 == 503).await;
    assert_eq!(guard.get("/healthz").await.0, 200);
    for mut connection in [kept_alive, caller.connect().await.unwrap()] {
        let response = connection.post("/mutate", &body).await.unwrap();
        assert!(response.status == 200 && response.headers.contains("connection: close"), "{response:?}");
    }

    guard.process.signal(Signal::INT);
    assert!(guard.process.exited().await.succeeded());
}

#[tokio::test]
async fn the_drain_finishes_a_request_under_way_and_waits_for_no_idle_connection() {
    let mut guard = Guard::start(&[]).await;
    let (caller, body) = (Caller::of(&guard), stale_of_size(2000));
    let (_idle, mut busy) = (caller.connect().await.unwrap(), caller.connect().await.unwrap());
    busy.send(head("/mutate", body.len()).replace("\r\n\r\n", "\r\nExpect: 100-continue\r\n\r\n")).await.unwrap();
    assert_eq!(busy.response().await.unwrap().status, 100);

    guard.process.signal(Signal::TERM);
    until("it no longer listens", async || TcpStream::connect(guard.address).await.is_err()).await;
    busy.send(&body).await.unwrap();
    assert_eq!(busy.response().await.unwrap().status, 200);
    drop(busy);
    let output = guard.process.exited().await;
    assert!(output.succeeded() && !output.stderr.contains("unfinished"), "{output:?}");
}

#[tokio::test]
async fn flags_that_cannot_work_are_refused_with_their_cause() {
    let guard = Guard::start(&[]).await;
    let taken = format!("--listen={}", guard.address);
    let cases: [(&[&str], &str); 10] = [
        (&[&taken], "--listen chooses another address"),
        (&["--listen=8443"], "expected an address such as 127.0.0.1:8443"),
        (&["--mode=strict"], "expected one of Audit, Warn, Enforce"),
        (&["--tls-cert=a"], "--tls-key"),
        (&["--register=http://localhost"], "expected https://HOST:PORT"),
        (&["--cluster"], "the kubeconfig /dev/null has no current-context"),
        (&["--kubeconfig=a"], "--cluster"),
        (&["--include-group=a.test"], "--register"),
        (&["--leaf-lifetime=1s"], "--leaf-lifetime must be at least 6s"),
        (&["--log-level=verbose"], "is not error, warn, info or debug"),
    ];
    for (flags, cause) in cases {
        let output = run(Guard::command(flags), "").await;
        assert!(output.code == Some(2) && output.stderr.contains(cause), "{output:?}");
    }
    assert!(run(status_guard(&["serve", "--help"]), "").await.success().contains("Examples:"));
}

/// As the image runs it. Only root can take the image's user; anyone else is unprivileged already.
#[tokio::test]
async fn it_serves_as_the_images_user_in_a_read_only_folder() {
    let user = include_str!("../../Dockerfile").lines().find_map(|line| line.strip_prefix("USER ")).unwrap();
    let id: u32 = user.split(':').next().unwrap().parse().unwrap();
    assert_ne!(id, 0);

    let folder = TempDir::new().unwrap();
    let program = folder.path().join("status-guard");
    // A copy made by this process could still be open in a sibling test's child, and so be too busy to run.
    assert!(Command::new("cp").args([&binary(), &program]).status().unwrap().success());
    let set_mode = |mode| std::fs::set_permissions(&folder, PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o555);
    let mut command = Command::new(program);
    command.args(Guard::command(&[]).get_args()).env_clear().current_dir(&folder);
    if rustix::process::getuid().is_root() {
        command.uid(id).gid(id);
    }
    let guard = Guard::spawn(command).await.ready().await;
    guard.logged("so it stays in memory").await;
    assert_eq!(guard.get("/readyz").await.0, 200);
    assert!(guard.terminate().await.succeeded());
    set_mode(0o755);
}

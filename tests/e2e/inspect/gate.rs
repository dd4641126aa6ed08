//! `serve --register --fail-on` around a test suite.

use super::fixtures::{Objects, assert_error, ready};
use crate::support::{ControlPlane, Guard, free_port};

#[tokio::test]
async fn the_gate_fails_a_suite_whose_controller_is_faulty() {
    let plane = ControlPlane::start().await;
    let widgets = Objects::of_new_kind(&plane, "Widget").await;
    for (name, word, flag, code, printed) in [
        ("healthy", "True", "--fail-on", 0, "0 findings in "),
        ("legacy", "Established", "--fail-on", 1, "legacy-status"),
        ("tolerated", "Established", "--fail-on=deny", 0, "legacy-status"),
    ] {
        let guard = Guard::registered(&plane, &[flag]).await;
        widgets.create(name, ready(word, 2, Some(2))).await;
        let output = guard.terminate().await;
        assert!(output.code == Some(code) && output.stdout.contains(printed), "{name}: {output:?}");
    }
    let left =
        plane.kubectl(&["get", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "-o=name"]).await;
    assert_eq!(left.success(), "");
}

#[tokio::test]
async fn a_gate_that_nothing_reaches_fails_and_a_guard_is_not_ready() {
    let plane = ControlPlane::start().await;
    let at_a_dead_port = async |flags: &[&str]| {
        let mut command = plane.aim(Guard::command(flags));
        command.arg(format!("--register=https://127.0.0.1:{}", free_port()));
        Guard::spawn(command).await
    };
    let (mut gate, guard) = (at_a_dead_port(&["--fail-on"]).await, at_a_dead_port(&["--configuration=other"]).await);
    assert_error(&gate.process.exited().await, "check the URL of --register");
    guard.logged("connection refused").await;
    let (code, awaited) = guard.get("/readyz").await;
    assert!(code == 503 && awaited.contains("a call from the API server"), "{awaited}");
    guard.terminate().await.success();

    let stopped_early = at_a_dead_port(&["--fail-on"]).await.terminate().await;
    assert_eq!(stopped_early.code, Some(2), "{stopped_early:?}");
}

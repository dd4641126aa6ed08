//! From install to uninstall, with both Helms.

use std::process::Command;

use serde_json::json;

use super::release::{MUTATING, NAME, Release};
use super::widgets::{WIDGETS, Widget};
use crate::support::{ControlPlane, open_crd, run, tool};

const PAUSED: &str = "status-guard.dev/paused";

#[tokio::test(flavor = "multi_thread")]
async fn with_helm_4() {
    from_install_to_reinstall("helm").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_helm_3() {
    from_install_to_reinstall("helm3").await;
}

async fn from_install_to_reinstall(helm: &'static str) {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let mut release = Release::install(plane, helm, json!({"failurePolicy": "Fail"})).await;
    assert!(!widget.is_guarded().await.unwrap(), "nothing may be intercepted before a pod can serve");

    release.start_pods().await;
    widget.shows_the_headline_rules().await;
    Widget::of(&release.plane, &open_crd("later.test", "Gadget")).await.shows_the_headline_rules().await;
    assert!(release.run_test_pod().await.success().contains("The API server's calls arrive."));
    release.is_healthy().await;

    the_pause_holds_across_an_upgrade(&mut release, &widget).await;

    release.plane.apply("{apiVersion: status-guard.dev/v1alpha1, kind: StatusPolicy, metadata: {name: kept}}").await;
    release.helm(&["uninstall", NAME]).await.success();
    let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations,secrets";
    assert_eq!(release.kubectl(&["get", kinds, "-o", "name"]).await.success(), "");
    release.kubectl(&["get", "statuspolicy", "kept"]).await.success();
    widget.becomes_guarded(false).await;
    release.kill_pods().await;

    release.reinstall().await;
    release.start_pods().await;
    widget.becomes_guarded(true).await;
}

async fn the_pause_holds_across_an_upgrade(release: &mut Release, widget: &Widget) {
    release.kubectl(&["annotate", MUTATING, &format!("{PAUSED}=true")]).await.success();
    release.intercepts(&[]).await;
    widget.becomes_guarded(false).await;

    release.upgrade(json!({"exclude": {"groups": ["later.test"]}})).await;
    release.roll().await;
    release.is_healthy().await;
    assert_eq!(release.metric("status_guard_paused", &[]).await, 2);
    release.intercepts(&[]).await;
    let doctor = release.doctor(&[]).await;
    assert!(doctor.code == Some(1) && doctor.stdout.contains("The guard is paused."), "{doctor:?}");

    release.kubectl(&["annotate", MUTATING, &format!("{PAUSED}-")]).await.success();
    release.intercepts(&[WIDGETS]).await;
    widget.becomes_guarded(true).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_commands_in_the_notes_show_the_guard_at_work() {
    let release = Release::start(ControlPlane::start().await, json!({"mode": "Audit"})).await;
    release.is_healthy().await;
    let notes = release.helm(&["get", "notes", NAME]).await;
    let script = &notes.stdout[notes.success().find("kubectl apply").unwrap()..];

    let mut shell = release.plane.aim(Command::new("bash"));
    shell.env("KUBECTL", tool("kubectl").get_program());
    let output = run(shell, &format!("kubectl() {{ \"$KUBECTL\" \"$@\"; }}\n{script}")).await;
    assert!(output.success().contains(r#""status":"True""#), "{output:?}");
    let errors: Vec<_> = output.stderr.lines().filter(|line| !line.starts_with("Warning: ")).collect();
    assert!(matches!(errors[..], [only] if only.contains("denied the request: stale-condition")), "{output:?}");
}

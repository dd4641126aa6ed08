//! `serve --register`.

use serde_json::json;

use super::release::Release;
use super::widgets::Widget;
use crate::support::{ControlPlane, Guard, Output, run};

async fn try_to_register(plane: &ControlPlane, flags: &[&str]) -> Output {
    let mut command = plane.aim(Guard::command(flags));
    command.arg("--register=https://127.0.0.1:0").current_dir(tempfile::tempdir_in(plane.folder()).unwrap().keep());
    run(command, "").await
}

async fn configurations(plane: &ControlPlane) -> usize {
    let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
    plane.kubectl(&["get", kinds, "-o", "name"]).await.success().lines().count()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_guard_to_register_owns_the_configurations_and_removes_them() {
    let mut plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    drop(Guard::registered(&plane, &["--mode=enforce"]).await);
    assert_eq!(configurations(&plane).await, 2);
    assert!(!widget.is_guarded().await.unwrap(), "a killed guard's leftovers must fail open");

    let first = Guard::registered(&plane, &[]).await;
    let second = Guard::registered(&plane, &["--mode=enforce"]).await;
    first.terminate().await.success();
    assert!(widget.is_guarded().await.unwrap());
    let output = second.terminate().await;
    assert!(output.succeeded() && !output.stderr.contains("\"WARN\""), "{output:?}");
    assert_eq!(configurations(&plane).await, 0);

    let outlives_the_cluster = Guard::registered(&plane, &[]).await;
    plane.stop_api_server();
    let output = outlives_the_cluster.terminate().await;
    assert!(output.succeeded() && output.stderr.contains("cannot remove"), "{output:?}");
    let output = try_to_register(&plane, &[]).await;
    assert!(output.code == Some(2) && output.stderr.contains("cannot reach the API server"), "{output:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_installed_guards_configurations_are_not_taken_over() {
    let release = Release::install(ControlPlane::start().await, "helm", json!({})).await;
    let output = try_to_register(&release.plane, &["--configuration=status-guard"]).await;
    assert!(output.failure().contains("--register did not make it"));
    assert_eq!(configurations(&release.plane).await, 2);

    let _local = Guard::registered(&release.plane, &[]).await;
    assert!(
        release
            .doctor(&[])
            .await
            .failure()
            .contains("choose one with --configuration: status-guard, status-guard-local")
    );
    release.doctor(&["--configuration=status-guard-local"]).await.success();
}

//! Policy files, and the `policy` command without a cluster.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::reviews::{is_denied, stale};
use crate::support::command::run;
use crate::support::guard::{Guard, status_guard};
use crate::support::https::Caller;
use crate::support::mount::project;
use crate::support::wait::until;

fn policy(kind: &str, mode: &str) -> String {
    let head = "apiVersion: status-guard.dev/v1alpha1\nkind: StatusPolicy";
    format!(
        "{head}\nmetadata: {{name: {}s}}\nspec:\n  match: {{kinds: [{kind}]}}\n  mode: {mode}\n",
        kind.to_lowercase()
    )
}

#[tokio::test]
async fn a_file_that_goes_bad_keeps_its_last_good_version_and_affects_no_other() {
    let volume = TempDir::new().unwrap();
    project(volume.path(), &[("widgets.yaml", policy("Widget", "Enforce"))]);
    let guard = Guard::start(&["--policy", volume.path().to_str().unwrap()]).await;
    let denies = async |kind| is_denied(&Caller::of(&guard), &stale(kind)).await;
    assert!(denies("Widget").await && !denies("Gadget").await);

    let gadgets = ("gadgets.yaml", policy("Gadget", "Enforce"));
    project(volume.path(), &[("widgets.yaml", policy("Widget", "Adit")), gadgets.clone()]);
    let line = guard.logged("widgets.yaml:6").await;
    assert!(line["message"].as_str().unwrap().contains("did you mean `Audit`?"), "{line}");
    assert!(denies("Widget").await && denies("Gadget").await);

    project(volume.path(), &[gadgets]);
    until("the removed policy is gone", async || !denies("Widget").await).await;
    assert!(denies("Gadget").await);
    guard.metric_reaches("status_guard_task_failing", &[], 0).await;
}

#[tokio::test]
async fn a_named_file_may_vanish_for_a_while_and_be_rewritten_in_place() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("policy.yaml");
    fs::write(&file, policy("Widget", "Enforce")).unwrap();
    let guard = Guard::start(&["--policy", file.to_str().unwrap()]).await;
    let denies = async || is_denied(&Caller::of(&guard), &stale("Widget")).await;

    fs::write(&file, policy("Gadget", "Enforce")).unwrap();
    until("a rewrite of the same length is seen", async || !denies().await).await;
    fs::write(&file, policy("Widget", "Enforce")).unwrap();
    until("the policy is back", async || denies().await).await;
    fs::remove_file(&file).unwrap();
    guard.logged("the policies stay as they were").await;
    assert!(denies().await);
}

#[tokio::test]
async fn a_file_that_loses_its_last_lines_is_the_new_policy() {
    let volume = TempDir::new().unwrap();
    let whole = policy("Widget", "Enforce");
    project(volume.path(), &[("policy.yaml", whole.clone())]);
    let guard = Guard::start(&["--policy", volume.path().to_str().unwrap()]).await;
    let denies = async || is_denied(&Caller::of(&guard), &stale("Widget")).await;
    for first_removed in ["  mode", "  match", "apiVersion"] {
        until("the whole policy is in force", async || denies().await).await;
        project(volume.path(), &[("policy.yaml", whole[..whole.find(first_removed).unwrap()].to_owned())]);
        until("the shorter policy is in force", async || !denies().await).await;
        project(volume.path(), &[("policy.yaml", whole.clone())]);
    }
}

#[tokio::test]
async fn a_bad_file_at_the_start_is_an_error() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("bad.yaml"), policy("Widget", "Enforced")).unwrap();
    let output = run(Guard::command(&["--policy", folder.path().to_str().unwrap()]), "").await;
    assert_eq!(output.code, Some(2));
    assert!(output.stderr.contains("bad.yaml:6: spec.mode: unknown value `Enforced`"), "{output:?}");
}

#[tokio::test]
async fn the_policy_command_says_where_each_value_comes_from() {
    let arguments = ["policy", "TaskRun.tekton.dev", "--strict", "--policy", "-", "-o", "json"];
    let fields = run(status_guard(&arguments), &policy("TaskRun", "Warn")).await.json()["fields"].take();
    assert_eq!(fields["mode"], json!({"value": "Warn", "source": "policy taskruns"}));
    assert_eq!(fields["rules.lagging-condition"], json!({"value": "Deny", "source": "--strict"}));
    assert_eq!(fields["rules.stale-condition"], json!({"value": "Deny", "source": "default"}));
    assert!(fields["conditions.transitionOn"]["source"].as_str().unwrap().starts_with("profile tekton"));

    let plural = run(status_guard(&["policy", "taskruns.tekton.dev", "--local"]), "").await;
    assert!(plural.failure().contains("write the kind as Kind.group"));
    assert!(run(status_guard(&["policy", "Widget.example.test"]), "").await.failure().contains("--local"));
}

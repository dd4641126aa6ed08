//! The example that serves the webhook with a rule of its own.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::writer::{Writer, plain, policy_flag};
use crate::support::{ControlPlane, Guard, open_crd, run};

#[tokio::test]
async fn a_rule_added_through_the_public_trait_is_served_like_any_other() {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--example", "custom_rule"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    // Build scripts watch the variables that cargo sets for a test, and would all run again.
    let is_set_by_cargo = |name: &String| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for name in std::env::vars().map(|(name, _)| name).filter(is_set_by_cargo) {
        build.env_remove(name);
    }
    run(build, "").await.success();

    let plane = ControlPlane::start().await;
    let denying = plane.apply_crd(&open_crd("deny.example.test", "Database")).await;
    let repairing = plane.apply_crd(&open_crd("repair.example.test", "Database")).await;
    let repair = json!({"match": {"groups": ["repair.*"]}, "rules": {"ready-without-endpoint": "Repair"}});
    let usual = Guard::command(&["--mode=enforce", "--register=https://127.0.0.1:0", &policy_flag(&plane, &[repair])]);
    let mut example = Command::new(Path::new(usual.get_program()).with_file_name("examples/custom_rule"));
    example.args(usual.get_args());
    let guard = Guard::spawn(plane.aim(example)).await.ready().await;
    guard.catch_up(&plane).await;

    let ready = json!({"conditions": [plain("Ready", "True")]});
    let pending = json!({"conditions": [plain("Ready", "Unknown")]});
    let database = Writer::edited(&plane, &denying, "db", &pending).await;
    database.merge(&ready).await.denied("ready-without-endpoint");
    database.merge(&json!({"endpoint": "db:5432", "conditions": ready["conditions"]})).await.landed();

    let repaired = Writer::edited(&plane, &repairing, "db", &pending).await.merge(&ready).await;
    assert_eq!(repaired.landed()["conditions"][0]["reason"], "NoEndpoint");
}

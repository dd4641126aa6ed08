//! The guard beside other people's validation: a CRD's CEL rules, and the recipe in `docs/own-rules.md`.

use serde_json::{Value, json};

use crate::support::{ControlPlane, Guard, Output, crd_with_status, documented, open_crd, until};

async fn write(plane: &ControlPlane, kind: &str, status: &Value) -> Output {
    plane.apply(&json!({"apiVersion": "example.test/v1", "kind": kind, "metadata": {"name": "a"}}).to_string()).await;
    let patch = json!({"status": status}).to_string();
    plane
        .kubectl(&[
            "patch",
            kind,
            "a",
            "--subresource=status",
            "--type=merge",
            "--dry-run=server",
            "-o=json",
            "-p",
            &patch,
        ])
        .await
}

fn ready(word: &str) -> Value {
    json!({"conditions": [{"type": "Ready", "status": word}]})
}

#[tokio::test]
async fn the_recipe_warns_and_then_denies_only_good_news() {
    let plane = ControlPlane::start().await;
    plane.apply_crd(&open_crd("example.test", "Widget")).await;
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let recipe = documented("own-rules.md", "yaml", "ValidatingAdmissionPolicyBinding");
    let is_caught = async |status: &Value| {
        let output = write(&plane, "Widget", status).await;
        (output.stderr.contains("must have status.endpoint"), !output.succeeded())
    };
    plane.apply(&recipe).await;
    until("the policy warns", async || is_caught(&ready("True")).await == (true, false)).await;
    plane.apply(&recipe.replace("[Warn, Audit]", "[Deny]")).await;
    until("the policy denies", async || is_caught(&ready("True")).await == (true, true)).await;
    assert_eq!(is_caught(&ready("true")).await, (true, true));
    let with_endpoint = json!({"endpoint": "db:5432", "conditions": ready("True")["conditions"]});
    for status in [with_endpoint, ready("False"), json!({}), json!({"conditions": 1})] {
        assert_eq!(is_caught(&status).await, (false, false), "{status}");
    }
}

#[tokio::test]
async fn only_a_cel_rule_that_reads_the_conditions_holds_a_repair_back_and_it_is_named() {
    let plane = ControlPlane::start().await;
    let text = json!({"type": "string", "maxLength": 32});
    let entry = json!({"type": "object", "properties": {"type": text, "status": text}});
    let properties = json!({"phase": text, "conditions": {"type": "array", "maxItems": 8, "items": entry}});
    let reads_them = "self.conditions.all(c, c.status != 'True')";
    for (kind, rule) in [("Free", "!has(self.phase) || self.phase != 'Gone'"), ("Held", reads_them)] {
        let status = json!({"type": "object", "properties": properties, "x-kubernetes-validations": [{"rule": rule}]});
        plane.apply_crd(&crd_with_status("example.test", kind, &status)).await;
    }
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    assert_eq!(write(&plane, "Free", &ready("true")).await.json()["status"], ready("True"));
    let held = write(&plane, "Held", &ready("true")).await;
    assert_eq!(held.json()["status"], ready("true"));
    assert!(held.stderr.contains("not repaired") && held.stderr.contains("CEL"), "{held:?}");
}

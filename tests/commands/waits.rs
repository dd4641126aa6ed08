//! Failures and old conditions that a wait does not see, in the shapes that real controllers gave them.

use serde_json::{Value, json};

use crate::support::{Folder, policy};

fn object(status: &Value) -> String {
    let metadata = json!({"name": "a", "generation": 2});
    json!({"apiVersion": "example.test/v1", "kind": "Widget", "metadata": metadata, "status": status}).to_string()
}

fn conditions(entries: &[(&str, &str, i64)]) -> Value {
    let condition =
        |(name, word, stamp): &(&str, &str, i64)| json!({"type": name, "status": word, "observedGeneration": stamp});
    json!({"conditions": entries.iter().map(condition).collect::<Vec<_>>()})
}

#[test]
fn each_gets_its_rule_and_a_message_that_quotes_the_field() {
    let mut gateway = conditions(&[("Programmed", "True", 2)]);
    gateway["listeners"] = json!([conditions(&[("Programmed", "True", 1)])]);
    let of_gateway_api =
        object(&gateway).replace("example.test", "gateway.networking.k8s.io").replace("Widget", "Gateway");
    for (text, rule, quote) in [
        (object(&json!({"phase": "Failed"})), "hidden-failure", r#"status.phase is "Failed""#),
        (object(&conditions(&[("Valid", "False", 2)])), "hidden-failure", "Valid is False"),
        (object(&conditions(&[("Ready", "True", 2), ("Synced", "False", 2)])), "hidden-failure", "Synced is False"),
        (
            object(&conditions(&[("Ready", "True", 1), ("Issued", "True", 2)])),
            "lagging-condition",
            "but Issued describes 2",
        ),
        (object(&conditions(&[("Registered", "True", 1)])), "generation-behind", "the spec is at 2"),
        (of_gateway_api, "lagging-condition", "listeners[0].conditions describes generation 1, but the object's"),
    ] {
        let found = Folder::new().with("a", &text).run("check a -o json").findings(&["rule", "message"]);
        assert!(found.iter().any(|it| it.starts_with(rule) && it.contains(quote)), "{text}: {found:?}");
    }
}

#[test]
fn a_failure_that_waits_see_or_that_a_policy_rules_out_is_not_hidden() {
    let folder = Folder::new()
        .with("seen", object(&conditions(&[("Ready", "False", 2), ("Failed", "True", 2)])))
        .with("odd", object(&json!({"phase": "Failed"})))
        .with("policy", policy("health: {readyWhen: [Failed]}"));
    assert_eq!(["check seen", "check odd", "check odd --policy policy"].map(|line| folder.run(line).code), [0, 1, 0]);
}

#[test]
fn a_write_that_hides_a_new_failure_is_reported_and_lands() {
    let folder = Folder::new()
        .with("old", object(&conditions(&[("Valid", "True", 1)])))
        .with("new", object(&conditions(&[("Valid", "False", 2)])));
    assert_eq!(folder.run("check --old old new -o json").findings(&["rule", "action"]), ["hidden-failure Warn"]);
}

#[test]
fn providers_under_upbound_have_crossplanes_profile() {
    let sources = |kind| {
        let fields = Folder::new().run(&format!("policy {kind} --local -o json")).json()["fields"].take();
        fields
            .as_object()
            .unwrap()
            .values()
            .filter(|it| it["source"].as_str().unwrap().starts_with("profile"))
            .cloned()
            .collect::<Vec<_>>()
    };
    assert!(!sources("Bucket.s3.aws.crossplane.io").is_empty());
    assert_eq!(sources("Bucket.s3.aws.upbound.io"), sources("Bucket.s3.aws.crossplane.io"));
}

fn crd(status: &Value) -> String {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"status": status}}});
    let version =
        json!({"name": "v1", "served": true, "storage": true, "subresources": {"status": {}}, "schema": schema});
    let spec = json!({"group": "example.test", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [version]});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}).to_string()
}

#[test]
fn widen_adds_to_a_default_and_sets_none_that_some_objects_would_keep() {
    let accepted = json!({"conditions": [{"type": "Accepted", "status": "Unknown"}]});
    let (plain, with_default) = (json!({"type": "object"}), json!({"type": "object", "default": accepted}));
    for (status, scope, is_unready) in [
        (&plain, "{}", true),
        (&with_default, "{}", true),
        (&plain, "{namespaces: [shop]}", false),
        (&plain, "{labels: {team: a}}", false),
    ] {
        let folder = Folder::new()
            .with("crd", crd(status))
            .with("policy", policy(&format!("{{match: {scope}, publish: [Ready]}}")));
        let output = folder.run("widen widgets.example.test --crd crd --policy policy");
        assert!(output.stdout.contains("/properties/status/properties"), "{output:?}");
        assert_eq!(output.stdout.contains("HealthUnknown"), is_unready, "{output:?}");
        assert_eq!(output.stderr.contains("a new object still reads as ready"), !is_unready, "{output:?}");
    }
}

//! `check --schemas`, and CRDs as a kubebuilder project keeps them.

use serde_json::{Value, json};

use crate::support::{Folder, legacy, policy};

/// A CRD with no fault, but for a merge patch to its version.
fn crd(change: &Value) -> String {
    let entry = json!({"type": "object", "properties": {
        "type": {"type": "string"},
        "status": {"type": "string", "enum": ["True", "False", "Unknown"]},
    }});
    let conditions = json!({"type": "array", "items": entry, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]});
    let status = json!({
        "type": "object",
        "default": {"observedGeneration": -1},
        "properties": {"observedGeneration": {"type": "integer"}, "conditions": conditions},
    });
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"status": status}}});
    let mut version =
        json!({"name": "v1", "served": true, "storage": true, "subresources": {"status": {}}, "schema": schema});
    json_patch::merge(&mut version, change);
    let spec =
        json!({"group": "example.test", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [version]});
    serde_saphyr::to_string(
        &json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}),
    )
    .unwrap()
}

fn in_status(change: &Value) -> Value {
    json!({"schema": {"openAPIV3Schema": {"properties": {"status": change}}}})
}

#[test]
fn each_fault_of_a_schema_is_found_alone() {
    let in_field = |name: &str, change: Value| in_status(&json!({"properties": {name: change}}));
    for (change, rules) in [
        (json!({}), &[][..]),
        (json!({"subresources": null}), &["status-not-subresource"]),
        (in_field("observedGeneration", Value::Null), &["generation-missing"]),
        (in_field("observedGeneration", json!({"type": "string"})), &["generation-not-integer"]),
        (
            in_field("conditions", json!({"items": {"properties": {"status": {"enum": ["Up", "Down"]}}}})),
            &["true-not-allowed"],
        ),
        (
            in_field("conditions", json!({"x-kubernetes-list-type": null, "x-kubernetes-list-map-keys": null})),
            &["conditions-not-keyed"],
        ),
        (in_status(&json!({"default": null})), &["status-default-missing"]),
        (json!({"served": false, "subresources": null}), &[]),
    ] {
        let output = Folder::new().with("crd.yaml", crd(&change)).run("check --schemas crd.yaml -o json");
        assert_eq!(output.findings(&["rule"]), rules, "{change}");
    }
    Folder::new().with("a.yaml", legacy("a")).run("check --schemas a.yaml").assert_error("no CustomResourceDefinition");
}

#[test]
fn crds_are_judged_if_there_is_nothing_else() {
    let folder = Folder::new().with("crd/a.yaml", crd(&json!({"subresources": null}))).with("a.yaml", legacy("a"));
    let output = folder.run("check crd");
    assert!(output.code == 1 && output.stdout.ends_with("1 finding in 1 CRD.\n"), "{output:?}");
    assert_eq!(folder.run("check crd a.yaml -o json").findings(&["rule"]), ["legacy-status"]);
}

#[test]
fn patches_and_other_files_in_a_folder_are_listed_as_skipped() {
    let patch =
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.test}\n";
    let kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [a.yaml]\n";
    let folder = Folder::new()
        .with("crd/bases/widgets.yaml", crd(&json!({})))
        .with("crd/patches/webhook.yaml", format!("{patch}spec: {{conversion: {{strategy: Webhook}}}}"))
        .with("crd/patches/injection.yaml", patch)
        .with("crd/kustomization.yaml", "resources: [bases/widgets.yaml]")
        .with("policies/kustomization.yaml", kustomization)
        .with("policies/a.yaml", policy("rules: {legacy-status: Deny}"))
        .with("in/tsconfig.json", "{\n  // Not JSON.\n  \"include\": [\"src\",],\n}}")
        .with("in/a.yaml", legacy("a"));
    let output = folder.run("check in --crd crd --policy policies -o json");
    assert_eq!((output.code, output.findings(&["action"])), (1, vec!["Deny".to_owned()]));
    for file in ["in/tsconfig.json", "policies/kustomization.yaml", "crd/patches/webhook.yaml"] {
        assert!(output.stderr.contains(&format!("skipped: {file}")), "{output:?}");
    }
    assert_eq!(folder.run("check --schemas crd").code, 0);

    let broken = folder.with("in/b.yaml", legacy("b") + "  - [").with("policies/b.yaml", policy("mode: ["));
    broken.run("check in").assert_error("error: in/b.yaml:");
    broken.run("check in/a.yaml --policy policies").assert_error("policies/b.yaml:");
}

#[test]
fn the_documented_workflow_annotates_a_crd_and_test_data() {
    let folder = Folder::new()
        .with("config/crd/a.yaml", crd(&in_status(&json!({"default": null}))))
        .with("testdata/a.yaml", legacy("a"));
    let commands = include_str!("../../docs/check.md").lines().filter_map(|line| line.split_once("arguments: "));
    let outputs: Vec<_> = commands.map(|(_, line)| folder.run(&format!("check {line}"))).collect();
    let heads: Vec<_> = outputs.iter().map(|it| (it.code, it.stdout.split(',').next().unwrap())).collect();
    assert_eq!(heads, [(1, "::error file=config/crd/a.yaml"), (1, "::error file=testdata/a.yaml")]);
}

#[test]
fn a_policy_that_misses_its_mark_is_warned_of() {
    for (spec, warning) in [
        ("match:\n    kinds:\n    # - Widget", "match.kinds has no entry, so it matches everything"),
        ("match: {kinds: [widgets]}", "did you mean `Widget`?"),
        ("match: {groups: [example.test/v1]}", "`example.test/v1` is no group"),
        ("volatile: {fields: ['status.conditions[].lastSeen']}", "the CRD has no status.conditions[].lastSeen"),
    ] {
        let folder = Folder::new().with("a", legacy("a")).with("crd", crd(&json!({}))).with("policy", policy(spec));
        let output = folder.run("check a --crd crd --policy policy");
        assert!(output.stderr.contains(warning), "{output:?}");
    }
}

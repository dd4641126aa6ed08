//! Manifests for tests.

use serde_json::{Value, json};

/// A namespaced CRD at `v1` whose status subresource holds anything. Its plural is the kind in lower case and an "s".
pub fn open_crd(group: &str, kind: &str) -> Value {
    crd_with_status(group, kind, &json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}))
}

/// Like [`open_crd`], with the given schema for `status`.
pub fn crd_with_status(group: &str, kind: &str, status: &Value) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced",
            "versions": [{
                "name": "v1",
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "properties": {
                    "spec": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
                    "status": status,
                }}},
            }],
        },
    })
}

/// The code block in `language` that holds `text`, from a page under `docs`.
pub fn documented(page: &str, language: &str, text: &str) -> String {
    let page = std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut blocks = page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    blocks.find(|block| block.contains(text)).unwrap().to_owned()
}

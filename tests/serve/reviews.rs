//! Reviews to send.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::https::Caller;

pub const UID: &str = "0b7c6f0e";

/// A status write to a `kind` whose stored status is ready for generation 1, while its spec is at generation 2.
pub fn review(kind: &str, status: &Value) -> Value {
    let object = |status: &Value| {
        let metadata = json!({"name": "one", "namespace": "default", "generation": 2, "resourceVersion": "7"});
        json!({"apiVersion": "example.test/v1", "kind": kind, "metadata": metadata, "spec": {}, "status": status})
    };
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": UID,
            "kind": {"group": "example.test", "version": "v1", "kind": kind},
            "resource": {"group": "example.test", "version": "v1", "resource": format!("{}s", kind.to_lowercase())},
            "subResource": "status",
            "name": "one",
            "namespace": "default",
            "operation": "UPDATE",
            "userInfo": {"username": "controller"},
            "object": object(status),
            "oldObject": object(&ready(1, 1, "True")),
        },
    })
}

pub fn ready(generation: i64, stamp: i64, word: &str) -> Value {
    let condition = json!({
        "type": "Ready", "status": word, "reason": "Up", "observedGeneration": stamp,
        "lastTransitionTime": "2024-01-01T00:00:00Z",
    });
    json!({"observedGeneration": generation, "conditions": [condition]})
}

/// A bump that leaves `Ready` behind.
pub fn stale(kind: &str) -> Value {
    review(kind, &ready(2, 1, "True"))
}

/// A stale bump, padded in its `spec` to exactly `size` bytes.
pub fn stale_of_size(size: usize) -> Vec<u8> {
    let mut review = stale("Widget");
    review["request"]["object"]["spec"]["padding"] = json!("");
    let text = review.to_string();
    text.replace(r#""padding":"""#, &format!(r#""padding":"{}""#, "x".repeat(size - text.len()))).into_bytes()
}

/// The `response` of the answer.
pub async fn ask(caller: &Caller, path: &str, review: &Value) -> Value {
    let response = caller.post(path, review.to_string().as_bytes()).await.unwrap();
    assert_eq!(response.status, 200, "{response:?}");
    assert!(response.headers.contains("content-type: application/json"), "{response:?}");
    let mut answer: Value = serde_json::from_str(&response.body).unwrap();
    assert_eq!(answer["response"]["uid"], UID);
    answer["response"].take()
}

/// Asks in a dry run, which does not use up an object's one default denial.
pub async fn is_denied(caller: &Caller, review: &Value) -> bool {
    let mut review = review.clone();
    review["request"]["dryRun"] = true.into();
    ask(caller, "/mutate", &review).await["allowed"] == false
}

/// The written object, with the response's patch applied if it has one.
pub fn patched(review: &Value, response: &Value) -> Value {
    let patch = response["patch"].as_str().map_or(b"[]".to_vec(), |patch| BASE64_STANDARD.decode(patch).unwrap());
    let mut object = review["request"]["object"].clone();
    json_patch::patch(&mut object, &serde_json::from_slice::<json_patch::Patch>(&patch).unwrap()).unwrap();
    object
}

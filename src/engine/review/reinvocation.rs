//! The API server calls `/mutate` again if a later webhook changes the write.
//!
//! A fresh time shows that a controller reassessed a condition. Once the first call has put the stored time back, the
//! second would take the condition for one that was only resent. So the first leaves an annotation, which the API server
//! drops with the rest of the metadata before it stores a status.

use json_patch::PatchOperation;
use serde_json::json;

use crate::model::status::Object;

const MARK: &str = "status-guard.dev/repaired";

pub(super) fn is_marked(written: &Object<'_>) -> bool {
    written.annotation(MARK).is_some()
}

pub(super) fn mark(written: &Object<'_>) -> Option<PatchOperation> {
    let (path, value) = if written.has(&"metadata.annotations".parse().ok()?) {
        ("/metadata/annotations/status-guard.dev~1repaired", json!("true"))
    } else {
        ("/metadata/annotations", json!({MARK: "true"}))
    };
    serde_json::from_value(json!({"op": "add", "path": path, "value": value})).ok()
}

//! The API server calls `/mutate` again if a later webhook changes the write.
//!
//! A fresh time shows that a controller reassessed a condition. Once the first call has put the stored time back, the
//! second would take the condition for one that was only resent. So the first leaves an annotation, which the API server
//! drops with the rest of the metadata before it stores a status.

use std::sync::LazyLock;

use json_patch::PatchOperation;
use serde_json::json;

use crate::model::json::Path;
use crate::model::status::Object;

static MARK: LazyLock<Option<Path>> =
    LazyLock::new(|| r#"metadata.annotations["status-guard.dev/repaired"]"#.parse().ok());

pub(super) fn is_marked(written: &Object<'_>) -> bool {
    MARK.as_ref().is_some_and(|mark| written.has(mark))
}

pub(super) fn mark(written: &Object<'_>) -> Option<PatchOperation> {
    let (path, value) = if written.has(&"metadata.annotations".parse().ok()?) {
        ("/metadata/annotations/status-guard.dev~1repaired", json!("true"))
    } else {
        ("/metadata/annotations", json!({"status-guard.dev/repaired": "true"}))
    };
    serde_json::from_value(json!({"op": "add", "path": path, "value": value})).ok()
}

//! Single requests to the API server.

use std::time::Duration;

use anyhow::{Result, anyhow};
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};

use super::connect::describe;

/// Longer than any webhook may take, so that the API server gets to say why a probe failed.
pub(super) const TIMEOUT: Duration = Duration::from_secs(40);
pub(super) const MANAGER: &str = "status-guard";

/// Gives up on a request that gets no answer, as when the API server's node has vanished.
pub(super) async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> kube::Result<T> {
    tokio::time::timeout(TIMEOUT, request).await.unwrap_or_else(|elapsed| Err(kube::Error::Service(elapsed.into())))
}

/// Sends a request in time, with an error fit for a person.
pub(crate) async fn send<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T> {
    in_time(request).await.map_err(|error| anyhow!(describe(&error)))
}

/// Sends a write that other replicas race for. Losing is no failure: the watch brings what the winner wrote.
pub(super) async fn race<T>(write: impl Future<Output = kube::Result<T>>) -> Result<Option<T>> {
    match in_time(write).await {
        Ok(written) => Ok(Some(written)),
        Err(kube::Error::Api(status)) if status.is_conflict() || status.is_already_exists() => Ok(None),
        Err(error) => Err(anyhow!(describe(&error))),
    }
}

/// A JSON patch that sets fields, and is a conflict if the object is no longer at `resource_version`.
///
/// Server-side apply would make us an owner of the list entries that hold the fields, and Helm could not remove them.
pub(super) fn set_fields(resource_version: Option<&str>, fields: Vec<(String, Value)>) -> Result<Patch<()>> {
    let guard = ("/metadata/resourceVersion".to_owned(), json!(resource_version));
    let operations =
        [guard].into_iter().chain(fields).map(|(path, value)| json!({"op": "add", "path": path, "value": value}));
    Ok(Patch::Json(serde_json::from_value(operations.collect())?))
}

pub(super) fn as_manager() -> PatchParams {
    PatchParams { field_manager: Some(MANAGER.to_owned()), ..PatchParams::default() }
}

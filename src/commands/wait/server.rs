//! What a wait asks the API server besides its objects. Every user may ask these things.

use std::collections::HashMap;

use anyhow::{Context, Result};
use hyper::Request;
use hyper::header::DATE;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use kube::Client;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::Instant;

use crate::client::kinds::Kind;
use crate::client::request::send;

/// The clock that wrote `managedFields`. By a local clock that runs ahead, a fresh edit would look old.
#[derive(Clone, Copy)]
pub(super) struct ServerClock {
    time: Timestamp,
    read_at: Instant,
}

impl ServerClock {
    pub(super) async fn read(client: &Client) -> Result<Self> {
        let request = Request::get("/version").body(Body::empty())?;
        let response = send(client.send(request)).await.context("cannot ask the API server for the time")?;
        let time = response.headers().get(DATE).and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
        Ok(Self { time: time.unwrap_or_else(Timestamp::now), read_at: Instant::now() })
    }

    pub(super) fn now(self) -> Timestamp {
        self.time.checked_add(self.read_at.elapsed()).unwrap_or(self.time)
    }
}

#[derive(Deserialize)]
struct OpenApi {
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    schemas: HashMap<String, KindSchema>,
}

#[derive(Deserialize)]
struct KindSchema {
    #[serde(default)]
    properties: TopLevel,
    #[serde(default, rename = "x-kubernetes-preserve-unknown-fields")]
    is_open: bool,
}

#[derive(Default, Deserialize)]
struct TopLevel {
    status: Option<HashMap<String, Box<RawValue>>>,
}

/// Whether the kind's schema has room for a status. Many a scaffolded CRD has the subresource and an empty `status`,
/// and some have a status without the subresource.
pub(crate) async fn can_have_status(kind: &Kind, client: &Client) -> bool {
    let resource = &kind.resource;
    let Ok(request) = Request::get(format!("/openapi/v3/apis/{}", resource.api_version)).body(Vec::new()) else {
        return kind.has_subresource;
    };
    // Such as `test.example.v1.Widget`.
    let name = resource.group.rsplit('.').chain([&*resource.version, &*resource.kind]).collect::<Vec<_>>().join(".");
    let document = send(client.request::<OpenApi>(request)).await.ok();
    // A new CRD takes a moment to be published.
    let Some(schema) = document.and_then(|mut it| it.components.schemas.remove(&name)) else {
        return kind.has_subresource;
    };
    match schema.properties.status {
        Some(status) => status.keys().any(|keyword| !matches!(keyword.as_str(), "type" | "description" | "nullable")),
        None => schema.is_open && kind.has_subresource,
    }
}

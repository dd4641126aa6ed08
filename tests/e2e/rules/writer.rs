//! Writes to one object as a controller does, and keeps what a typed client would hide: warnings and the status code.

use std::fs;

use kube::api::{DeleteParams, DynamicObject, GetParams, Patch, PatchParams};
use kube::{Api, Client};
use serde_json::{Value, json};

use crate::support::ControlPlane;

pub const EARLY: &str = "2025-03-01T10:00:00Z";
pub const LATER: &str = "2025-03-01T10:05:00Z";

/// A condition with a reason and a time, and any more fields.
pub fn condition(type_name: &str, status: &str, more: &Value) -> Value {
    let mut condition = json!({"type": type_name, "status": status, "reason": "Checked", "lastTransitionTime": EARLY});
    json_patch::merge(&mut condition, more);
    condition
}

pub fn plain(type_name: &str, status: &str) -> Value {
    condition(type_name, status, &json!({}))
}

/// The schema of a status with one list of conditions, whose `status` field is `word`.
pub fn conditions_schema(word: &Value) -> Value {
    let text = json!({"type": "string"});
    let integer = json!({"type": "integer"});
    let properties = json!({
        "type": text, "status": word, "reason": text, "message": text, "observedGeneration": integer,
        "lastTransitionTime": {"type": "string", "format": "date-time"},
    });
    let entry = json!({"type": "object", "required": ["type", "status"], "properties": properties});
    let conditions = json!({"type": "array", "maxItems": 8, "items": entry});
    json!({"type": "object", "properties": {"observedGeneration": integer, "conditions": conditions}})
}

pub fn keyed(mut status_schema: Value) -> Value {
    let list = json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]});
    json_patch::merge(&mut status_schema["properties"]["conditions"], &list);
    status_schema
}

/// Saves a policy for each spec, and gives the flag that loads them.
pub fn policy_flag(plane: &ControlPlane, specs: &[Value]) -> String {
    let policy = |(number, spec)| {
        let metadata = json!({"name": format!("policy-{number}")});
        json!({"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": metadata, "spec": spec})
    };
    let path = plane.folder().join("policies.json");
    fs::write(&path, specs.iter().enumerate().map(policy).collect::<Value>().to_string()).unwrap();
    format!("--policy={}", path.display())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Method {
    Put,
    Merge,
    Apply,
}

#[derive(Debug)]
#[must_use = "check whether the write landed"]
pub struct Reply {
    pub code: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Reply {
    /// Asserts that the write was taken, and gives the stored status.
    #[track_caller]
    pub fn landed(&self) -> &Value {
        assert_eq!(self.code, 200, "{}", self.body["message"]);
        &self.body["status"]
    }

    /// Asserts that the guard denied the write for `rule`.
    #[track_caller]
    pub fn denied(&self, rule: &str) {
        assert_eq!((self.code, self.denying_rule()), (422, Some(rule)), "{}", self.body);
    }

    pub fn denying_rule(&self) -> Option<&str> {
        let (_, message) = self.body["message"].as_str()?.split_once("denied the request: ")?;
        Some(message.split_once(": ")?.0)
    }

    pub fn warned_rules(&self) -> Vec<&str> {
        self.warnings.iter().map(|warning| warning.split_once(": ").unwrap().0).collect()
    }

    #[track_caller]
    pub fn version(&self) -> String {
        self.landed();
        self.body["metadata"]["resourceVersion"].as_str().unwrap().to_owned()
    }
}

#[derive(Clone)]
pub struct Writer {
    api: Api<DynamicObject>,
    client: Client,
    name: String,
    identity: Value,
    manager: String,
    options: &'static str,
}

impl Writer {
    /// Creates an object from `fields`, such as its `spec`.
    pub async fn create(plane: &ControlPlane, api: &Api<DynamicObject>, name: &str, fields: &Value) -> Self {
        let list = api.list(&kube::api::ListParams::default().limit(1)).await.unwrap();
        let kind = list.types.kind.trim_end_matches("List");
        let identity = json!({"apiVersion": list.types.api_version, "kind": kind, "metadata": {"name": name}});
        let mut object = identity.clone();
        json_patch::merge(&mut object, fields);
        api.create(&kube::api::PostParams::default(), &serde_json::from_value(object).unwrap()).await.unwrap();
        let (client, manager) = (plane.client(), "controller".to_owned());
        let writer = Self { api: api.clone(), client, name: name.to_owned(), identity, manager, options: "" };
        writer.await_cache().await;
        writer
    }

    /// An object at generation 2 whose status was written at generation 1.
    pub async fn edited(plane: &ControlPlane, api: &Api<DynamicObject>, name: &str, status: &Value) -> Self {
        let writer = Self::create(plane, api, name, &json!({"spec": {"size": 1}})).await;
        writer.merge(status).await.landed();
        writer.edit(&json!({"spec": {"size": 2}})).await;
        writer
    }

    pub fn named(&self, manager: &str) -> Self {
        Self { manager: manager.to_owned(), ..self.clone() }
    }

    /// A writer that adds query parameters, such as `&dryRun=All`.
    pub fn with_options(&self, options: &'static str) -> Self {
        Self { options, ..self.clone() }
    }

    pub async fn get(&self) -> Value {
        serde_json::to_value(self.api.get(&self.name).await.unwrap()).unwrap()
    }

    /// Changes the object itself, as its user does.
    pub async fn edit(&self, patch: &Value) {
        self.api.patch(&self.name, &PatchParams::default(), &Patch::Merge(patch)).await.unwrap();
        self.await_cache().await;
    }

    pub async fn delete(&self) {
        self.api.delete(&self.name, &DeleteParams::default()).await.unwrap();
        self.await_cache().await;
    }

    /// The API server tries a patch against its watch cache first. If that is behind, the guard reviews, and counts, a
    /// write that is then thrown away.
    async fn await_cache(&self) {
        if let Some(current) = self.api.get_opt(&self.name).await.unwrap() {
            let at_least_current = GetParams::at(&current.metadata.resource_version.unwrap());
            self.api.get_with(&self.name, &at_least_current).await.unwrap();
        }
    }

    pub async fn merge(&self, status: &Value) -> Reply {
        self.write(Method::Merge, status).await
    }

    pub async fn write(&self, method: Method, status: &Value) -> Reply {
        let reply = self.write_once(method, status).await;
        // Backfill may have patched the object since it was read. A controller then reads it again, too.
        if method == Method::Put && reply.code == 409 { self.write_once(method, status).await } else { reply }
    }

    async fn write_once(&self, method: Method, status: &Value) -> Reply {
        let mut body = match method {
            Method::Put => self.get().await,
            Method::Merge => json!({}),
            Method::Apply => self.identity.clone(),
        };
        body["status"] = status.clone();
        let reply = self.send(method, &body).await;
        self.await_cache().await;
        reply
    }

    /// Sends `body` to the status subresource as it is.
    pub async fn send(&self, method: Method, body: &Value) -> Reply {
        let (verb, content_type) = match method {
            Method::Put => ("PUT", "application/json"),
            Method::Merge => ("PATCH", "application/merge-patch+json"),
            Method::Apply => ("PATCH", "application/apply-patch+yaml"),
        };
        let url =
            format!("{}/{}/status?fieldManager={}{}", self.api.resource_url(), self.name, self.manager, self.options);
        let request = hyper::Request::builder().method(verb).uri(url).header("content-type", content_type);
        let response = self.client.send(request.body(body.to_string().into_bytes().into()).unwrap()).await.unwrap();
        let text = |header: &hyper::header::HeaderValue| {
            serde_json::from_slice(header.as_bytes().strip_prefix(b"299 - ").unwrap()).unwrap()
        };
        let warnings = response.headers().get_all("warning").iter().map(text).collect();
        let code = response.status().as_u16();
        Reply {
            code,
            warnings,
            body: serde_json::from_slice(&response.into_body().collect_bytes().await.unwrap()).unwrap(),
        }
    }
}

//! Watch events and audit logs, which show objects one version after another.

use std::collections::HashMap;

use serde_json::Value;

use super::case::{Case, NoCase, custom_resource};
use crate::engine::review::request::TIME_KEY;
use crate::model::document::Item;
use crate::model::json::bounded;
use crate::model::schema::is_built_in;
use crate::model::status::{Object, ObjectRef, time};

/// The last version of each object so far.
#[derive(Default)]
pub(super) struct Series(HashMap<ObjectRef, LastVersion>);

struct LastVersion {
    uid: String,
    resource_version: Option<u64>,
    status: Box<str>,
}

pub(super) fn is_watch_event(value: &Value) -> bool {
    let types = ["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"];
    value["kind"].is_null() && value["object"].is_object() && types.iter().any(|it| value["type"] == *it)
}

pub(super) fn is_audit_event(value: &Value) -> bool {
    value["kind"] == "Event" && value["apiVersion"].as_str().is_some_and(|it| it.starts_with("audit.k8s.io/"))
}

impl Series {
    pub(super) fn watch_event<'a>(&mut self, event: &Item<'a>) -> Result<Case<'a>, NoCase> {
        if event.value["type"] == "DELETED" {
            return Err(
                custom_resource(&event.value["object"]).map_or(NoCase::NoWrite, |it| NoCase::Deleted(it.into()))
            );
        } else if event.value["type"] != "ADDED" && event.value["type"] != "MODIFIED" {
            return Err(NoCase::NoWrite);
        }
        self.next(event.field("object"))
    }

    pub(super) fn audit_event<'a>(&mut self, event: &Item<'a>) -> Result<Case<'a>, NoCase> {
        let log = event.value;
        let query = log["requestURI"].as_str().and_then(|it| it.split_once('?')).map_or("", |(_, query)| query);
        let parameter = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
        let was_stored = log["stage"] == "ResponseComplete"
            && ["create", "update", "patch"].iter().any(|verb| log["verb"] == *verb)
            && log["responseStatus"]["code"].as_u64().is_none_or(|code| code < 300)
            && parameter("dryRun=").is_none();
        let is_of_the_object = matches!(log["objectRef"]["subresource"].as_str(), None | Some("status"));
        if !was_stored || !is_of_the_object {
            return Err(NoCase::NoWrite);
        } else if log["objectRef"].is_object() && is_built_in(log["objectRef"]["apiGroup"].as_str().unwrap_or_default())
        {
            return Err(NoCase::BuiltIn);
        }
        // A patch is not an object, so at the level Request only an update of the status has one.
        let is_whole = log["verb"] == "update" && log["objectRef"]["subresource"] == "status";
        let field =
            ["responseObject"].into_iter().chain(is_whole.then_some("requestObject")).find(|it| log[it].is_object());
        let case = self.next(event.field(field.ok_or(NoCase::NoObject)?))?;
        Ok(Case {
            user: log["user"]["username"].as_str().unwrap_or_default(),
            field_manager: parameter("fieldManager="),
            time: log[TIME_KEY].as_str().and_then(time::parse).or(case.time),
            ..case
        })
    }

    /// The first version of an object is judged as it stands, and each later one as a write over the one before.
    fn next<'a>(&mut self, item: Item<'a>) -> Result<Case<'a>, NoCase> {
        let written = custom_resource(item.value)?;
        let (subject, resource_version) = (ObjectRef::of(&written), written.resource_version.parse().ok());
        let last = self.0.get(&subject).filter(|last| last.uid == written.uid);
        // A log has concurrent writes in the order in which they were answered.
        if last.is_some_and(|last| resource_version.is_some() && resource_version < last.resource_version) {
            return Err(NoCase::NoWrite);
        }
        let stored = last.and_then(|last| {
            let mut before = item.value.clone();
            before["status"] = bounded::parse(&last.status)?;
            Object::from_value(&before).ok()
        });
        let status = written.status_text().unwrap_or("null").into();
        self.0.insert(subject, LastVersion { uid: written.uid.to_string(), resource_version, status });
        Ok(Case::new(item, written, stored))
    }
}

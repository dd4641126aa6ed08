//! Tells whether a status that names no generation is newer than the last edit.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

use crate::model::json::bounded;
use crate::model::status::writer::MANAGER;
use crate::model::status::{Object, time};

/// How long a controller is given by default to react to an edit.
pub(crate) const SETTLE: Duration = Duration::from_secs(10);

/// What has happened since the object's last edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SinceEdit {
    /// The controller has written something new.
    pub(crate) is_answered: bool,
    /// The controller has had its time to react.
    pub(crate) is_settled: bool,
}

/// What `managedFields` tell, in whole seconds of the API server's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WriteTimes {
    /// When the spec was last changed, if every one of its managers has a time.
    pub(crate) edited: Option<Timestamp>,
    pub(crate) status_written: Option<Timestamp>,
}

impl WriteTimes {
    pub(crate) fn of(object: &Object<'_>) -> Self {
        let managers = object.managed_fields().and_then(bounded::parse).unwrap_or_default();
        let times = |owns: fn(&str) -> bool| {
            let is_owner = move |it: &&Value| it["fieldsV1"].as_object().is_some_and(|it| it.keys().any(|it| owns(it)));
            let owners =
                managers.as_array().into_iter().flatten().filter(is_owner).filter(|it| it["manager"] != MANAGER);
            owners.map(|it| it["time"].as_str().and_then(time::parse))
        };
        let edits: Option<Vec<_>> = times(|field| !matches!(field, "f:metadata" | "f:status")).collect();
        Self {
            edited: edits.into_iter().flatten().max(),
            status_written: times(|field| field == "f:status").flatten().max(),
        }
    }

    /// A write in the very second of the edit may have come before it, so it does not count.
    pub(crate) fn is_answered(&self) -> bool {
        self.edited.is_some() && self.status_written > self.edited
    }

    /// How much of `settle` is left at `now`: all of it, if the time of the edit is not known.
    pub(crate) fn left_to_settle(&self, now: Timestamp, settle: Duration) -> Duration {
        // The edit may have been at the end of its second.
        let age = self.edited.and_then(|edited| Duration::try_from(now.duration_since(edited)).ok());
        settle.saturating_sub(age.unwrap_or_default().saturating_sub(Duration::from_secs(1)))
    }

    /// For a single look at an object, which cannot wait for an edit of unknown age to settle.
    pub(crate) fn since_edit(&self, now: Timestamp, settle: Duration) -> SinceEdit {
        let is_settled = self.edited.is_none() || self.left_to_settle(now, settle).is_zero();
        SinceEdit { is_answered: self.is_answered(), is_settled }
    }
}

/// Changes when `status` says something new. A heartbeat, which only moves a time, does not.
pub(crate) fn digest(status: &Value) -> u64 {
    fn add(value: &Value, hasher: &mut DefaultHasher) {
        match value {
            Value::Array(entries) => entries.iter().for_each(|entry| add(entry, hasher)),
            Value::Object(fields) => fields.iter().for_each(|(key, field)| {
                key.hash(hasher);
                add(field, hasher);
            }),
            _ if time::is_time(value) => {}
            _ => value.hash(hasher),
        }
    }
    let mut hasher = DefaultHasher::new();
    add(status, &mut hasher);
    hasher.finish()
}

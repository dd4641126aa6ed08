//! Where a finding or a problem was seen, and the statuses behind it.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::engine::review::Outcome;
use crate::model::status::{Object, ObjectRef};

/// Where a finding or a problem was seen: at a line of a file, or in a cluster over some time.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) first_seen: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_seen: Option<Timestamp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) examples: Vec<String>,
}

/// The statuses behind a finding, to show in a bug report.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) object: ObjectRef,
    pub(crate) generation: Option<i64>,
    /// `None` if the object is judged as it stands.
    pub(crate) before: Option<Value>,
    pub(crate) after: Value,
    pub(crate) repaired: Option<Value>,
}

impl Example {
    pub(crate) fn of(stored: Option<&Object<'_>>, written: &Object<'_>, outcome: &Outcome) -> Self {
        let status = |object: &Object<'_>| object.status().cloned().unwrap_or_default();
        Self {
            object: ObjectRef::of(written),
            generation: stored.unwrap_or(written).generation,
            before: stored.map(status),
            after: status(written),
            repaired: outcome.repaired.clone(),
        }
    }
}

/// Something that could not be judged: a file, or a kind.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Problem {
    #[serde(flatten)]
    pub(crate) subject: ObjectRef,
    #[serde(flatten)]
    pub(crate) source: Source,
    pub(crate) message: String,
}

impl Problem {
    pub(crate) fn new(subject: ObjectRef, message: impl Into<String>) -> Self {
        Self { subject, source: Source::default(), message: message.into() }
    }
}

impl Source {
    pub(crate) fn in_file(file: &str, line: Option<usize>) -> Self {
        Self { file: Some(file.to_owned()), line, ..Self::default() }
    }

    /// The file, as a repository would name it. Standard input has no name.
    pub(crate) fn path(&self) -> Option<&str> {
        self.file.as_deref().filter(|file| *file != "<stdin>").map(|file| file.trim_start_matches("./"))
    }

    /// The file, or else the kind.
    pub(crate) fn name(&self, subject: &ObjectRef) -> String {
        self.file.clone().unwrap_or_else(|| subject.qualified_kind())
    }

    /// The name, with the line.
    pub(crate) fn position(&self, subject: &ObjectRef) -> String {
        self.line.map_or_else(|| self.name(subject), |line| format!("{}:{line}", self.name(subject)))
    }
}

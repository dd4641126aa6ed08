//! What the commands print, in the shape of their JSON.

use jiff::Timestamp;
use serde::Serialize;

use crate::policy::Action;

/// A finding, and where it was found. Keys that do not apply are left out.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Row {
    pub(crate) rule: String,
    pub(crate) action: Action,
    #[serde(flatten)]
    pub(crate) subject: Subject,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) writer: String,
    pub(crate) message: String,
    pub(crate) count: u64,
    #[serde(flatten)]
    pub(crate) detail: Detail,
}

/// An object, or a whole kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct Subject {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) namespace: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
}

impl Subject {
    pub(crate) fn of(object: &crate::status::Object<'_>) -> Self {
        let (namespace, name) = (object.namespace.to_string(), object.name.to_string());
        Self { namespace, name, ..Self::kind(object.group(), &object.kind) }
    }

    pub(crate) fn kind(group: &str, kind: &str) -> Self {
        Self { group: group.to_owned(), kind: kind.to_owned(), ..Self::default() }
    }

    /// `Widget.example.test`, which kubectl takes too.
    pub(crate) fn qualified_kind(&self) -> String {
        if self.group.is_empty() { self.kind.clone() } else { format!("{}.{}", self.kind, self.group) }
    }

    /// `namespace/name`, or the name alone.
    pub(crate) fn qualified_name(&self) -> String {
        if self.namespace.is_empty() { self.name.clone() } else { format!("{}/{}", self.namespace, self.name) }
    }

    /// `Widget namespace/name`.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.kind, self.qualified_name()).trim_end().to_owned()
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Detail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<String>,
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

/// Something that could not be judged: a file, or a kind.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Problem {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    #[serde(flatten)]
    pub(crate) detail: Detail,
    pub(crate) message: String,
}

impl Problem {
    pub(crate) fn new(subject: Subject, message: impl Into<String>) -> Self {
        Self { subject, detail: Detail::default(), message: message.into() }
    }
}

impl Detail {
    pub(crate) fn in_file(file: &str, line: Option<usize>) -> Self {
        Self { file: Some(file.to_owned()), line, ..Self::default() }
    }

    /// The file, or else the kind.
    pub(super) fn source(&self, subject: &Subject) -> String {
        self.file.clone().unwrap_or_else(|| subject.qualified_kind())
    }

    /// The source, with its line.
    pub(crate) fn position(&self, subject: &Subject) -> String {
        self.line.map_or_else(|| self.source(subject), |line| format!("{}:{line}", self.source(subject)))
    }
}

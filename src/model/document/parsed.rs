//! What reading a file gives: documents, and errors.

use std::sync::OnceLock;

use serde_json::Value;

use super::lines::Lines;
use crate::model::json::Location;

/// One YAML document, or one top-level JSON value.
#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) value: Value,
    /// Where the value starts in its file, counted from 1.
    pub(crate) line: usize,
    /// The text of a JSON value. Its parser gives no positions, so `lines` is worked out from this on first use.
    pub(super) json: Option<Box<str>>,
    pub(super) lines: OnceLock<Lines>,
}

impl Document {
    /// The line of the field at `place`, or of its nearest ancestor that exists.
    pub(crate) fn line_of(&self, place: &Location) -> usize {
        self.lines.get_or_init(|| Lines::of_json(self.json.as_deref().unwrap_or_default(), self.line)).find(&place.0)
    }

    pub(crate) fn is_yaml(&self) -> bool {
        self.json.is_none()
    }
}

/// Why a document cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct SyntaxError {
    pub(crate) line: usize,
    pub(crate) cause: String,
    /// The parser stopped at a template's `{{`.
    pub(crate) is_template: bool,
}

impl SyntaxError {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_template: false }
    }
}

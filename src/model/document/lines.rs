//! The line of each value in a document.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::model::json::Step;

/// A tree in the shape of the value. A map's entry is on the line of its key.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub(super) line: usize,
    pub(super) children: BTreeMap<Step, Lines>,
}

impl Lines {
    pub(super) fn new(line: usize) -> Self {
        Self { line, children: BTreeMap::new() }
    }

    /// The lines of `json`, which starts on `line` and is known to parse.
    pub(super) fn of_json(json: &str, line: usize) -> Self {
        // A raw value borrows from the text, so its address says where it is.
        let newlines: Vec<_> = json.matches('\n').map(str::as_ptr).collect();
        Self::of_part(json, &|part| line + newlines.partition_point(|newline| *newline < part.as_ptr()))
    }

    fn of_part(json: &str, line_of: &dyn Fn(&str) -> usize) -> Self {
        let mut children = Vec::new();
        if json.contains('\n') {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
            let entries: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
            children.extend(fields.into_iter().map(|(key, raw)| (Step::Key(key), raw)));
            children.extend((0..).map(Step::Index).zip(entries));
        }
        let children = children.into_iter().map(|(step, raw)| (step, Self::of_part(raw.get(), line_of))).collect();
        Self { line: line_of(json), children }
    }

    pub(super) fn find(&self, steps: &[Step]) -> usize {
        steps.split_first().and_then(|(step, rest)| Some(self.children.get(step)?.find(rest))).unwrap_or(self.line)
    }
}

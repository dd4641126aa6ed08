//! The line of each value in a document.

use std::collections::BTreeMap;

use crate::model::json::Step;

/// A tree in the shape of the value. A map's entry is on the line of its key.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub(super) line: usize,
    pub(super) inside: Inside,
}

#[derive(Clone, Debug)]
pub(super) enum Inside {
    Nothing,
    List(Vec<Lines>),
    Map(BTreeMap<String, Lines>),
}

impl Lines {
    pub(super) fn leaf(line: usize) -> Self {
        Self { line, inside: Inside::Nothing }
    }

    pub(super) fn find(&self, steps: &[Step]) -> usize {
        let Some((step, rest)) = steps.split_first() else { return self.line };
        let child = match (&self.inside, step) {
            (Inside::List(entries), Step::Index(index)) => entries.get(*index),
            (Inside::Map(entries), Step::Key(key)) => entries.get(key),
            _ => None,
        };
        child.map_or(self.line, |child| child.find(rest))
    }
}

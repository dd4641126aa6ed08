//! Promise: only a fault that this write brings is warned of or denied.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::finding::Judged;
use crate::rules::{Context, Facts, Rule, Subject, Treatment};
use crate::status::generation_of;

/// The stored object, judged as if it were written again. Most writes never need it.
pub(super) struct Standing<'a> {
    facts: Facts<'a>,
    context: OnceCell<Context<'a>>,
}

impl<'a> Standing<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        Self { facts, context: OnceCell::new() }
    }

    fn context(&self) -> &Context<'a> {
        let stored = self.facts.stored;
        self.context.get_or_init(|| Context::new(Facts { written: stored, ..self.facts }, stored))
    }

    pub(super) fn has_no_conditions(&self) -> bool {
        self.context().conditions().next().is_none()
    }

    /// Drops the faults that the stored object has too: the same condition breaks `rule` with the same status, stamp
    /// and generation.
    pub(super) fn keep_new(&self, rule: &dyn Rule, faults: &mut Vec<Judged>) {
        faults.retain(|judged| judged.fault.treatment != Treatment::CarriedOver);
        let generation_moved = generation_of(self.facts.written) != generation_of(self.facts.stored);
        if faults.is_empty() || generation_moved || self.has_no_conditions() {
            return;
        }
        let mut subjects = HashSet::new();
        let mut messages = HashSet::new();
        for fault in rule.check(self.context()) {
            for subject in fault.subjects {
                // The written word may have been normalized since.
                let meaning = self.facts.policy.vocabulary.status(&subject.word);
                subjects.extend(meaning.map(|status| Subject { word: status.as_str().into(), ..subject.clone() }));
                subjects.insert(subject);
            }
            messages.insert(fault.message);
        }
        faults.retain(|Judged { fault, .. }| match fault.subjects.as_slice() {
            [] => !messages.contains(&fault.message),
            concerned => !concerned.iter().all(|subject| subjects.contains(subject)),
        });
    }
}

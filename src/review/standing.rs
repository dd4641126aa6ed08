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
            subjects.extend(fault.subjects);
            messages.insert(fault.message);
        }
        // Of the stored and the written word, we may have rewritten either one and not the other.
        let rewritten = |subject: &Subject| {
            let status = self.facts.policy.vocabulary.status(&subject.word)?;
            Some(Subject { word: status.as_str().into(), ..subject.clone() })
        };
        let subjects_rewritten: HashSet<_> = subjects.iter().filter_map(rewritten).collect();
        let is_stored = |subject: &Subject| {
            subjects.contains(subject)
                || subjects_rewritten.contains(subject)
                || rewritten(subject).is_some_and(|it| subjects.contains(&it))
        };
        faults.retain(|Judged { fault, .. }| match fault.subjects.as_slice() {
            [] => !messages.contains(&fault.message),
            concerned => !concerned.iter().all(is_stored),
        });
    }
}

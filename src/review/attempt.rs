//! One run of the rules over a write, with their actions applied.

use std::borrow::Cow;

use serde_json::Value;

use super::Purpose;
use super::finding::{self, Finding, Judged, Note};
use super::safety::{Gate, Trail};
use super::standing::Standing;
use crate::policy::{Action, Policy, RuleInfo};
use crate::rules::{Context, Facts, Fault, Operation, Rule, RuleSet, Treatment};

#[derive(Default)]
pub(super) struct Attempt {
    pub(super) findings: Vec<Finding>,
    /// The status after the repairs, if it differs from the written one.
    pub(super) repaired: Option<Value>,
    /// The repairs leave the stored status.
    pub(super) is_no_op: bool,
    pub(super) trail: Trail,
    pub(super) changes_meaning: bool,
    pub(super) bump: Option<Bump>,
}

/// The write raises the generation.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub(super) is_judgeable: bool,
}

struct Runner<'a> {
    facts: Facts<'a>,
    purpose: Purpose,
    gate: &'a Gate,
    standing: Standing<'a>,
    judged: Vec<Judged>,
    attempt: Attempt,
}

impl Attempt {
    pub(super) fn run(rules: &RuleSet, facts: Facts<'_>, purpose: Purpose, gate: &Gate) -> Self {
        let standing = Standing::new(facts);
        let mut runner = Runner { facts, purpose, gate, standing, judged: Vec::new(), attempt: Self::default() };
        let mut status = Cow::Borrowed(facts.written);
        let mut pending = rules.iter();
        loop {
            // A context borrows the status, so it is rebuilt after each rule that repairs something.
            let context = Context::new(facts, &status);
            let Some(operations) = pending.by_ref().map(|rule| runner.check(rule, &context)).find(|it| !it.is_empty())
            else {
                runner.conclude(&context, rules);
                break;
            };
            drop(context);
            for operation in operations {
                operation.apply(status.to_mut(), facts.stored);
            }
        }
        if let Cow::Owned(status) = status {
            runner.attempt.repaired = Some(status).filter(|status| status != facts.written);
        }
        runner.attempt.is_no_op = runner.attempt.repaired.as_ref() == Some(facts.stored);
        runner.attempt
    }
}

impl Runner<'_> {
    /// Runs one rule, and gives the changes to make.
    fn check(&mut self, rule: &dyn Rule, context: &Context<'_>) -> Vec<Operation> {
        let info = rule.info();
        let action = self.facts.policy.action(&info);
        let is_backstop = action == Action::Deny && !info.needs_original_write;
        if action == Action::Ignore || (self.purpose == Purpose::Validate && !is_backstop) {
            return Vec::new();
        }
        let mut operations = Vec::new();
        let mut unrepaired = Vec::new();
        for mut fault in rule.check(context) {
            let action = match (action, fault.treatment) {
                (Action::Deny, Treatment::NeverDenied) => Action::Repair,
                _ => action,
            };
            let repair = if action == Action::Repair { self.choose_repair(&mut fault, &info, context) } else { None };
            let is_repaired = repair.is_some();
            operations.extend(repair.into_iter().flatten());
            if fault.treatment == Treatment::Housekeeping {
                continue;
            }
            if is_repaired {
                self.attempt.changes_meaning |= fault.changes_meaning;
                self.judged.push(Judged { info, action, note: None, fault });
            } else {
                unrepaired.push(unrepaired_fault(self.facts.policy, info, action, fault));
            }
        }
        if self.purpose != Purpose::Inspect {
            self.standing.keep_new(rule, &mut unrepaired);
        }
        self.judged.extend(unrepaired);
        // Every edit's indexes are those of the context, and dropping entries moves them.
        operations.sort_by_key(|operation| matches!(operation, Operation::Drop(..)));
        operations
    }

    fn choose_repair(&mut self, fault: &mut Fault, info: &RuleInfo, context: &Context<'_>) -> Option<Vec<Operation>> {
        let trail = &mut self.attempt.trail;
        let admit = |edit| self.gate.admit(edit, info.is_churn, context, trail);
        let chosen = fault.repairs.iter().position(admit)?;
        Some(fault.repairs.swap_remove(chosen).0)
    }

    /// Applies the promises that depend on the write as a whole. They are judged on the final status, which is also
    /// what `/validate` sees.
    fn conclude(&mut self, context: &Context<'_>, rules: &RuleSet) {
        if context.conditions().next().is_none() {
            self.judged.retain(|judged| judged.action == Action::Repair || judged.info.is_churn);
        }
        if self.purpose != Purpose::Inspect
            && self.judged.iter().any(|judged| judged.action == Action::Deny)
            && let Some(note) = self.reason_to_allow(context)
        {
            for judged in self.judged.iter_mut().filter(|judged| judged.action == Action::Deny) {
                (judged.action, judged.note) = (Action::Warn, Some(note));
            }
        }
        self.attempt.findings = finding::group(std::mem::take(&mut self.judged));

        if context.bump().is_some() {
            let acts_without_stamps =
                |info: &RuleInfo| info.needs_original_write && self.facts.policy.action(info) >= Action::Repair;
            let needs_no_stamp = rules.catalog().iter().any(acts_without_stamps);
            let is_judgeable = context.conditions().any(|it| needs_no_stamp || it.stamp().is_some());
            self.attempt.bump = Some(Bump { is_judgeable });
        }
    }

    /// Promise: bad news lands, and neither a deletion nor a restore is held up.
    fn reason_to_allow(&self, context: &Context<'_>) -> Option<Note> {
        if context.brings_bad_news() {
            Some(Note::BadNews)
        } else if self.facts.object.deleting {
            Some(Note::Deleting)
        } else {
            self.standing.has_no_conditions().then_some(Note::FirstConditions)
        }
    }
}

fn unrepaired_fault(policy: &Policy, info: RuleInfo, action: Action, fault: Fault) -> Judged {
    let (action, note) = match action {
        Action::Repair if fault.repairs.is_empty() && fault.advice_if_blocked.is_none() => (Action::Warn, None),
        Action::Repair => (Action::Warn, Some(Note::Blocked(fault.advice_if_blocked))),
        Action::Warn if info.strict == Action::Deny && policy.chooses_action_of(&info) => {
            (Action::Warn, Some(Note::CanBeDeniedByPolicy))
        }
        Action::Warn if info.strict == Action::Deny => (Action::Warn, Some(Note::CanBeDenied)),
        other => (other, None),
    };
    Judged { info, action, note, fault }
}

//! One run of the rules over a write, with their actions applied.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::finding::{self, Finding, Judged, Note};
use super::safety::{Gate, Trail};
use super::standing::Standing;
use super::{History, MAX_DENIALS, Purpose, RepairId, lossless};
use crate::policy::{Action, Denial, Policy, RuleInfo, Scope};
use crate::rules::{Context, Facts, Fault, Operation, Rule, RuleSet, Treatment, is_swept};

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts about one write")]
pub(super) struct Attempt {
    pub(super) findings: Vec<Finding>,
    /// The status after the repairs, if it differs from the written one.
    pub(super) repaired: Option<Value>,
    /// The repairs leave the stored status.
    pub(super) is_no_op: bool,
    pub(super) trail: Trail,
    /// The repairs that were made, or were left out because the writer keeps undoing them.
    pub(super) repairs: Vec<RepairId>,
    pub(super) changes_meaning: bool,
    pub(super) marks_and_sweeps: bool,
    pub(super) lifts_a_sweep: bool,
    pub(super) bumps_generation: bool,
    /// The status has what the rules in force need to deny or sweep on a bump.
    pub(super) depends_on_bumps: bool,
}

/// What stays the same for every attempt on one write.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) rules: &'a RuleSet,
    pub(super) facts: Facts<'a>,
    pub(super) purpose: Purpose,
    pub(super) history: History<'a>,
}

struct Runner<'a> {
    job: Job<'a>,
    gate: &'a Gate,
    standing: Standing<'a>,
    judged: Vec<Judged>,
    attempt: Attempt,
}

impl Attempt {
    pub(super) fn run(job: Job<'_>, gate: &Gate) -> Self {
        let Job { rules, facts, .. } = job;
        let standing = Standing::new(facts);
        let mut runner = Runner { job, gate, standing, judged: Vec::new(), attempt: Self::default() };
        let mut status = Cow::Borrowed(facts.written);
        let mut pending = rules.iter();
        loop {
            // A context borrows the status, so it is rebuilt after each rule that repairs something.
            let context = Context::new(facts, &status);
            let Some(operations) = pending.by_ref().map(|rule| runner.check(rule, &context)).find(|it| !it.is_empty())
            else {
                runner.conclude(&context);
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
        let (info, policy) = (rule.info(), self.job.facts.policy);
        let action = policy.action(&info);
        let is_backstop = action == Action::Deny && !info.needs_original_write;
        let is_out_of_scope = info.scope == Scope::Stored && self.job.purpose != Purpose::Inspect;
        if action == Action::Ignore || is_out_of_scope || (self.job.purpose == Purpose::Validate && !is_backstop) {
            return Vec::new();
        }
        let mut operations = Vec::new();
        let mut unrepaired = Vec::new();
        for mut fault in rule.check(context) {
            let action = match (action, fault.treatment) {
                (Action::Deny, Treatment::NeverDenied) => Action::Repair,
                _ => action,
            };
            let id = (action == Action::Repair).then(|| RepairId::of(&info, &fault, context.status())).flatten();
            let is_undone = id.is_some_and(|id| self.job.history.undone.contains(&id));
            let is_repaired =
                action == Action::Repair && !is_undone && self.repair(&mut fault, &info, context, &mut operations);
            self.attempt.repairs.extend(id.filter(|_| is_repaired || is_undone));
            match fault.treatment {
                Treatment::Housekeeping => {}
                _ if is_undone => {
                    self.judged.push(Judged { info, action: Action::Warn, note: Some(Note::Undone), fault })
                }
                _ if is_repaired => self.judged.push(Judged { info, action, note: None, fault }),
                _ => unrepaired.push(unrepaired_fault(policy, info, action, fault)),
            }
        }
        if self.job.purpose != Purpose::Inspect {
            self.standing.keep_new(rule, &mut unrepaired);
            self.give_way(&info, &mut unrepaired, context, &mut operations);
        }
        self.judged.extend(unrepaired);
        // Every edit's indexes are those of the context, and dropping entries moves them.
        operations.sort_by_key(|operation| matches!(operation, Operation::Drop(..)));
        operations
    }

    /// Adds the first of the fault's repairs that is safe to `operations`, and says whether there was one.
    fn repair(
        &mut self,
        fault: &mut Fault,
        info: &RuleInfo,
        context: &Context<'_>,
        operations: &mut Vec<Operation>,
    ) -> bool {
        let trail = &mut self.attempt.trail;
        let admit = |edit| self.gate.admit(edit, info.is_churn, context, trail);
        let Some(chosen) = fault.repairs.iter().position(admit) else { return false };
        operations.extend(fault.repairs.swap_remove(chosen).0);
        let is_routine = fault.treatment == Treatment::Housekeeping;
        self.attempt.changes_meaning |= fault.changes_meaning && !is_routine;
        self.attempt.marks_and_sweeps |= fault.changes_meaning && is_routine;
        true
    }

    /// Promise: a denial that nobody chose is never final, and one for a stale condition loses nothing.
    fn give_way(
        &mut self,
        info: &RuleInfo,
        faults: &mut [Judged],
        context: &Context<'_>,
        operations: &mut Vec<Operation>,
    ) {
        let denial = self.job.facts.policy.denial(info);
        if denial == Denial::Firm
            || faults.iter().all(|it| it.action != Action::Deny)
            || self.is_never_held_up().is_some()
        {
            return;
        }
        let note = if self.job.history.denials >= MAX_DENIALS {
            Note::DeniedEnough
        } else if denial == Denial::Lossless && !lossless::changes_only_generations(self.job) {
            Note::SaysMore
        } else {
            return;
        };
        for judged in faults.iter_mut().filter(|it| it.action == Action::Deny) {
            let is_repaired = denial == Denial::Lossless && self.repair(&mut judged.fault, info, context, operations);
            (judged.action, judged.note) =
                if is_repaired { (Action::Repair, None) } else { (Action::Warn, Some(note)) };
        }
    }

    /// Applies the promises that depend on the write as a whole. They are judged on the final status, which is also
    /// what `/validate` sees.
    fn conclude(&mut self, context: &Context<'_>) {
        if context.conditions().next().is_none() {
            self.judged.retain(|judged| judged.action == Action::Repair || judged.info.is_churn);
        }
        if self.job.purpose != Purpose::Inspect
            && self.judged.iter().any(|judged| judged.action == Action::Deny)
            && let Some(note) = context.brings_bad_news().then_some(Note::BadNews).or_else(|| self.is_never_held_up())
        {
            for judged in self.judged.iter_mut().filter(|judged| judged.action == Action::Deny) {
                (judged.action, judged.note) = (Action::Warn, Some(note));
            }
        }
        self.attempt.findings = finding::group(std::mem::take(&mut self.judged), context.facts.policy);

        let acts = |info: &&RuleInfo| info.acts_on_bumps && context.facts.policy.action(info) >= Action::Repair;
        let has_its_conditions =
            |info: &RuleInfo| context.conditions().any(|it| it.stamp().is_none() == info.needs_original_write);
        self.attempt.depends_on_bumps = context.observed_generation().is_some()
            && self.job.rules.catalog().iter().filter(acts).any(has_its_conditions);
        self.attempt.bumps_generation = context.bump().is_some();
        self.attempt.lifts_a_sweep =
            context.conditions().any(|it| it.makes_a_claim() && it.stored().is_some_and(is_swept));
    }

    /// Promise: neither a deletion nor a restore is held up.
    fn is_never_held_up(&self) -> Option<Note> {
        if self.job.facts.object.deleting {
            Some(Note::Deleting)
        } else {
            self.standing.has_no_conditions().then_some(Note::FirstConditions)
        }
    }
}

impl RepairId {
    /// `None` for a fault with no repair, or one whose repair puts the whole stored status back.
    fn of(rule: &RuleInfo, fault: &Fault, status: &Value) -> Option<Self> {
        let location = fault.repairs.first()?.0.first()?.location()?;
        let (mut place, mut sent) = (DefaultHasher::new(), DefaultHasher::new());
        // A condition keeps its type when it moves in its list.
        match fault.subjects.first() {
            Some(condition) => (rule.name, condition.list, &condition.type_name).hash(&mut place),
            None => (rule.name, location).hash(&mut place),
        }
        location.get(status).hash(&mut sent);
        Some(Self { place: place.finish(), sent: sent.finish() })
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

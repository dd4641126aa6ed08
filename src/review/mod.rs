//! Judges one status write. The promises that hold for every rule are kept here.

mod attempt;
mod finding;
mod outcome;
mod patch;
mod safety;
mod standing;
pub(crate) mod wire;

use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::Timestamp;
use serde_json::Value;

use attempt::Attempt;
pub use finding::Finding;
pub use outcome::Outcome;
pub(crate) use outcome::Unjudged;
use safety::{Gate, Risk};

use crate::policy::{Action, Mode, Policy};
use crate::rules::{self, ChildReference, Context, Facts, RuleSet};
use crate::schema::{self, Schema};
use crate::status::Object;

/// Everything that a verdict depends on.
#[derive(Clone, Copy)]
pub(crate) struct Review<'a> {
    pub(crate) rules: &'a RuleSet,
    pub(crate) policy: &'a Policy,
    pub(crate) schema: Option<Schema<'a>>,
    /// While a CRD changes, the API server may use one of these instead. They must not refuse a repair.
    pub(crate) other_schemas: &'a [Schema<'a>],
    pub(crate) stored: &'a Object<'a>,
    pub(crate) written: &'a Object<'a>,
    pub(crate) user: &'a str,
    pub(crate) field_manager: Option<&'a str>,
    pub(crate) now: Timestamp,
    /// The objects that [`Self::children_needed`] named, as far as they could be read.
    pub(crate) children: &'a [Value],
}

/// What is asked of the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// Judge and repair a write.
    Mutate,
    /// Deny what a later mutator has broken.
    Validate,
    /// List the faults of an object at rest.
    Inspect,
}

impl<'a> Review<'a> {
    /// The verdict of `/mutate`.
    pub(crate) fn mutate(&self) -> Outcome {
        self.guarded(|facts| self.judge(facts, Purpose::Mutate))
    }

    /// The verdict of `/validate`: denials alone, and only in `Enforce`.
    pub(crate) fn validate(&self) -> Outcome {
        if self.policy.mode != Mode::Enforce {
            return Outcome::clean(self.policy.mode);
        }
        self.guarded(|facts| Outcome { findings: self.backstop(facts), ..Outcome::clean(Mode::Enforce) })
    }

    /// Every fault of the object given as both `stored` and `written`, however long it has had them.
    pub(crate) fn inspect(&self) -> Outcome {
        self.guarded(|facts| self.judge(facts, Purpose::Inspect))
    }

    /// The children to read and pass in before [`Self::mutate`].
    pub(crate) fn children_needed(&self) -> Vec<ChildReference> {
        let has_references = self.policy.completion.as_ref().is_some_and(|it| it.child_references.is_some());
        match self.facts() {
            Ok(facts) if has_references => rules::children_needed(&Context::new(facts, facts.written)),
            _ => Vec::new(),
        }
    }

    fn facts(&self) -> Result<Facts<'a>, Unjudged> {
        let version = &self.written.resource_version;
        if schema::is_built_in(self.stored.group()) {
            return Err(Unjudged::BuiltIn);
        } else if self.policy.exempts(self.user) {
            return Err(Unjudged::ExemptUser);
        } else if !version.is_empty() && *version != self.stored.resource_version {
            return Err(Unjudged::Conflict);
        }
        let (stored, written) =
            self.stored.readable_status().zip(self.written.readable_status()).ok_or(Unjudged::TooLarge)?;
        if !written.is_object() && !written.is_null() {
            return Err(Unjudged::Unreadable);
        }
        Ok(Facts {
            policy: self.policy,
            schema: self.schema.unwrap_or(Schema::ASSUMED),
            other_schemas: self.other_schemas,
            object: self.stored,
            stored,
            written,
            children: self.children,
            now: self.now,
        })
    }

    /// Our failure is not the writer's: a rule that panics allows the write.
    fn guarded(&self, judge: impl FnOnce(Facts<'a>) -> Outcome) -> Outcome {
        let judged = |facts| catch_unwind(AssertUnwindSafe(|| judge(facts))).map_err(|_| Unjudged::Panic);
        self.facts().and_then(judged).unwrap_or_else(|reason| Outcome::unjudged(self.policy.mode, reason))
    }

    fn judge(&self, facts: Facts<'a>, purpose: Purpose) -> Outcome {
        // Under a schema that refuses the write as it came, a repair has nothing to spoil.
        let takes_the_write = |schema: &Schema<'_>| !schema.request.refuses(facts.written, Some(facts.stored));
        let other_schemas: Vec<_> = facts.other_schemas.iter().copied().filter(takes_the_write).collect();
        let attempt = self.safest_attempt(Facts { other_schemas: &other_schemas, ..facts }, purpose);
        let mut outcome = Outcome { findings: attempt.findings, ..Outcome::clean(self.policy.mode) };
        outcome.bumps_generation = attempt.bump.is_some();
        outcome.bump_is_judgeable = attempt.bump.is_some_and(|bump| bump.is_judgeable);
        if let Some(repaired) = attempt.repaired.filter(|_| !outcome.would_deny()) {
            outcome.changes_meaning = attempt.changes_meaning;
            outcome.saves_write = attempt.is_no_op && !patch::moves_an_appliers_fields(self);
            if self.policy.mode == Mode::Enforce && purpose == Purpose::Mutate {
                outcome.patch = patch::status(facts.written, &repaired);
                outcome.patch.extend(outcome.saves_write.then(|| patch::managed_fields(self)).flatten());
            }
            outcome.repaired = Some(repaired);
        }
        outcome
    }

    /// Whether a repair is safe can depend on the other repairs: a result equal to the stored status is always safe,
    /// and a list that was refused may be valid only after several. So try them all, then ever fewer.
    fn safest_attempt(&self, facts: Facts<'_>, purpose: Purpose) -> Attempt {
        let mut gate = Gate::open();
        loop {
            let mut attempt = Attempt::run(self.rules, facts, purpose, &gate);
            let Some(repaired) = attempt.repaired.as_ref().filter(|_| !attempt.is_no_op) else {
                return attempt;
            };
            let is_allowed = attempt.findings.iter().all(|finding| finding.action != Action::Deny);
            let risk = safety::risk(facts, repaired, std::mem::take(&mut attempt.trail)).or_else(|| {
                let would_be_denied = || !self.backstop(Facts { written: repaired, ..facts }).is_empty();
                (purpose == Purpose::Mutate && is_allowed && would_be_denied()).then(Risk::default)
            });
            match risk {
                Some(risk) => gate.narrow(risk),
                None => return attempt,
            }
        }
    }

    fn backstop(&self, facts: Facts<'_>) -> Vec<Finding> {
        let facts = Facts { children: &[], ..facts };
        let mut findings = Attempt::run(self.rules, facts, Purpose::Validate, &Gate::closed()).findings;
        findings.retain(|finding| finding.action == Action::Deny);
        findings
    }
}

#[cfg(test)]
mod tests;

//! Judges one status write. The promises that hold for every rule are kept here.

mod attempt;
mod finding;
mod lossless;
mod outcome;
mod ownership;
mod patch;
mod safety;
mod standing;
pub(crate) mod wire;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jiff::Timestamp;
use serde_json::Value;

use attempt::{Attempt, Job};
pub use finding::Finding;
pub use outcome::Outcome;
pub(crate) use outcome::Unjudged;
use safety::{Gate, Risk};

use crate::policy::{Action, Denial, Mode, Policy};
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
    pub(crate) is_backfilled: bool,
    pub(crate) history: History<'a>,
}

/// A denial that nobody chose is repeated this often for one object at one generation.
pub(crate) const MAX_DENIALS: u8 = 3;

/// What became of the earlier writes to the object at its present generation.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    pub(crate) denials: u8,
    /// Repairs that the writer keeps undoing. They are left out, or they would keep it writing.
    pub(crate) undone: &'a BTreeSet<RepairId>,
}

impl Default for History<'_> {
    fn default() -> Self {
        Self { denials: 0, undone: const { &BTreeSet::new() } }
    }
}

/// Tells a repair from those of other writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RepairId {
    /// A digest of the rule, and of where it repairs.
    pub(crate) place: u64,
    /// A digest of the value that the writer sent there.
    pub(crate) sent: u64,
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
        self.guarded(|facts| Outcome {
            findings: backstop(self.job(facts, Purpose::Validate)),
            ..Outcome::clean(Mode::Enforce)
        })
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

    /// The children to pass in before [`Self::inspect`].
    pub(crate) fn children_of_finished_run(&self) -> Vec<ChildReference> {
        let has_references = self.policy.completion.as_ref().is_some_and(|it| it.child_references.is_some());
        match self.facts() {
            // Judged as if it had just finished.
            Ok(facts) if has_references => {
                rules::children_needed(&Context::new(Facts { stored: &Value::Null, ..facts }, facts.written))
            }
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
            managed_fields: self.written.managed_fields(),
            stored,
            written,
            children: self.children,
            is_backfilled: self.is_backfilled,
            now: self.now,
        })
    }

    /// Our failure is not the writer's: a rule that panics allows the write.
    fn guarded(&self, judge: impl FnOnce(Facts<'a>) -> Outcome) -> Outcome {
        let judged = |facts| catch_unwind(AssertUnwindSafe(|| judge(facts))).map_err(|_| Unjudged::Panic);
        self.facts().and_then(judged).unwrap_or_else(|reason| Outcome::unjudged(self.policy.mode, reason))
    }

    fn job(&self, facts: Facts<'a>, purpose: Purpose) -> Job<'a> {
        Job { rules: self.rules, facts, purpose, history: self.history }
    }

    fn judge(&self, facts: Facts<'a>, purpose: Purpose) -> Outcome {
        // Another replica, which has denied nothing, may get the call to `/validate`.
        let is_denied_later = |job: Job<'_>| !backstop(Job { history: History::default(), ..job }).is_empty();
        let attempt = safest_attempt(self.job(facts, purpose), is_denied_later);
        let mut outcome = Outcome { findings: attempt.findings, ..Outcome::clean(self.policy.mode) };
        outcome.bumps_generation = attempt.bumps_generation;
        outcome.depends_on_bumps = attempt.depends_on_bumps;
        if outcome.would_deny() || (attempt.repaired.is_none() && !attempt.lifts_a_sweep) {
            return outcome;
        }
        outcome.changes_meaning = attempt.changes_meaning && attempt.repaired.is_some();
        outcome.marks_and_sweeps = attempt.marks_and_sweeps;
        outcome.saves_write = attempt.is_no_op && !ownership::changes_for_the_applier(self);
        outcome.stored_repairs = if attempt.is_no_op { Vec::new() } else { attempt.repairs };
        if self.policy.mode == Mode::Enforce && purpose == Purpose::Mutate {
            let result = attempt.repaired.as_ref().unwrap_or(facts.written);
            let owners = if outcome.saves_write {
                ownership::as_stored(self)
            } else {
                ownership::given_back(self, facts, result)
            };
            outcome.patch = patch::status(facts.written, result);
            outcome.patch.extend(owners.map(patch::managed_fields));
        }
        Outcome { repaired: attempt.repaired, ..outcome }
    }
}

/// Whether a repair is safe can depend on the other repairs: a result equal to the stored status is always safe, and a
/// list that was refused may be valid only after several. So try them all, then ever fewer.
fn safest_attempt(job: Job<'_>, is_denied_later: impl Fn(Job<'_>) -> bool) -> Attempt {
    // Ignore former schemas that reject the original write anyway.
    let takes_the_write = |schema: &Schema<'_>| !schema.request.refuses(job.facts.written, Some(job.facts.stored));
    let other_schemas: Vec<_> = job.facts.other_schemas.iter().copied().filter(takes_the_write).collect();
    let facts = Facts { other_schemas: &other_schemas, ..job.facts };
    let mut gate = Gate::open();
    loop {
        let mut attempt = Attempt::run(Job { facts, ..job }, &gate);
        let Some(repaired) = attempt.repaired.as_ref().filter(|_| !attempt.is_no_op) else {
            return attempt;
        };
        let is_allowed = attempt.findings.iter().all(|finding| finding.action != Action::Deny);
        let risk = safety::risk(facts, repaired, std::mem::take(&mut attempt.trail)).or_else(|| {
            let next = Job { facts: Facts { written: repaired, ..job.facts }, ..job };
            (job.purpose == Purpose::Mutate && is_allowed && is_denied_later(next)).then(Risk::default)
        });
        match risk {
            Some(risk) => gate.narrow(risk),
            None => return attempt,
        }
    }
}

/// The denials of `/validate`.
///
/// It cannot know whether `/mutate` has just given way, unless that would have left a repair in the status. So it
/// repeats a denial that nobody chose only where that repair is possible, and missing.
fn backstop(job: Job<'_>) -> Vec<Finding> {
    let denials = |job: Job<'_>| {
        let job = Job { facts: Facts { children: &[], ..job.facts }, purpose: Purpose::Validate, ..job };
        let mut findings = Attempt::run(job, &Gate::closed()).findings;
        findings.retain(|finding| finding.action == Action::Deny);
        findings
    };
    let given_way = Job { purpose: Purpose::Mutate, history: History { denials: MAX_DENIALS, ..job.history }, ..job };
    let would_be_repaired = |rule| {
        let attempt = safest_attempt(given_way, |job| !denials(job).is_empty());
        attempt.findings.iter().any(|finding| finding.rule == rule && finding.action == Action::Repair)
    };
    let mut findings = denials(job);
    findings.retain(|finding| match finding.denial {
        Denial::Firm => true,
        Denial::Limited => false,
        Denial::Lossless => would_be_repaired(finding.rule),
    });
    findings
}

#[cfg(test)]
mod tests;

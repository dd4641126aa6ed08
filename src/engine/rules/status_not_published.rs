//! `publish`: adds the `Ready`, `Stalled` and `observedGeneration` that waits read, beside what the controller wrote.

use serde_json::Value;

use crate::engine::health::{Health, HealthReading};
use crate::engine::rule::derive::{DerivedEntries, Draft, WIDEN, needed_by_waits};
use crate::engine::rule::derived::{self, NOT_OBSERVED, PUBLISHED_PREFIX, READY, STALLED, is_published};
use crate::engine::rule::{BuiltIn, Condition, Context, Edit, Fault, Phase, Treatment};
use crate::model::json::{Location, bounded};
use crate::model::status::{ConditionStatus, Entry, OBSERVED_GENERATION, generation_of};
use crate::policy::{Action, Published, RuleInfo};

pub(super) const RULE: BuiltIn = BuiltIn {
    info: info!("status-not-published", Repair).without_denial().without_conditions(),
    phase: Phase::Derive,
    check,
};

/// Removes our conditions once the policy stops publishing them, or they would go stale.
pub(super) const WITHDRAW: BuiltIn =
    BuiltIn { info: RuleInfo::new("publish-leftovers", Action::Repair), phase: Phase::Derive, check: withdraw };

fn withdraw(context: &Context<'_>) -> Vec<Fault> {
    let policy = context.facts.policy;
    let has_ours = Entry::all(context.status().get("conditions")).any(is_published);
    let is_left_over = has_ours && !(policy.publishes_ready() && policy.action(&RULE.info) == Action::Repair);
    if is_left_over {
        DerivedEntries { list: &Location::conditions(), is_ours: &is_published }.withdraw(context)
    } else {
        Vec::new()
    }
}

fn check(context: &Context<'_>) -> Vec<Fault> {
    let policy = context.facts.policy;
    if policy.publish.is_empty() || !context.status().is_object() {
        return Vec::new();
    }
    let reading = context.health();
    let mut faults = if policy.publishes_ready() { conditions(context, &reading) } else { Vec::new() };
    faults.extend(
        policy.publish.contains(&Published::ObservedGeneration).then(|| generation(context, &reading)).flatten(),
    );
    faults
}

/// A `Ready` and a `Stalled`, each unless the controller has its own.
fn conditions(context: &Context<'_>, reading: &HealthReading) -> Vec<Fault> {
    let list = &Location::conditions();
    let written = || Entry::all(list.get(context.status()));
    let (status, reason) = derived::published_as(reading.health);
    let said = if reading.place.is_some() { &reading.quote } else { "nothing in the status says how the object is" };
    let message = format!("{PUBLISHED_PREFIX}{said}");
    // A controller that says Reconciling has not given up, and Stalled would end a wait on it.
    let is_retrying = written().any(|it| it.type_name == "Reconciling" && it.raw_status == "True");
    let stalled = (reading.health == Health::Failed && !is_retrying).then_some((STALLED, ConditionStatus::True));
    let drafts = [(READY, status)].into_iter().chain(stalled);
    let drafts = drafts.filter(|(name, _)| written().all(|it| it.type_name != *name || is_published(it)));
    let observed_generation = reading.observed_generation;
    let drafts =
        drafts.map(|(name, status)| Draft { observed_generation, ..Draft::new(name, status, reason, &message) });
    DerivedEntries { list, is_ours: &is_published }.keep(context, &drafts.collect::<Vec<_>>(), || {
        let as_sent = derived::health_of(context.facts.written, context.facts.object, context.facts.policy);
        let fault =
            Fault::new("status.conditions lacks the Ready or Stalled that the policy publishes").at(list.clone());
        routine(Fault { follows_a_repair: as_sent.health != reading.health, ..fault.if_blocked(WIDEN) }, context)
    })
}

/// Adding what the policy asks for is no fault of the writer's, so it is reported only where it might not be done.
fn routine(fault: Fault, context: &Context<'_>) -> Fault {
    let is_unsure = fault.place.as_ref().is_some_and(|place| context.facts.schema.at(place).request.is_opaque());
    let is_routine = context.facts.policy.action(&RULE.info) == Action::Repair && !is_unsure;
    let fault = needed_by_waits(fault, context);
    if is_routine { fault.treated(Treatment::Housekeeping) } else { fault }
}

fn generation(context: &Context<'_>, reading: &HealthReading) -> Option<Fault> {
    let place = Location::status().key(OBSERVED_GENERATION);
    let top = context.lists.iter().filter(|list| list.head.location == Location::conditions());
    let summaries = top.flat_map(|list| &list.conditions).filter(|it| it.is_summary() && it.is_last);
    let ready = summaries.clone().find(|it| it.type_name() == READY).and_then(Condition::observed_generation);
    let Some(stamp) =
        ready.or(summaries.filter_map(Condition::observed_generation).min()).or(reading.observed_generation)
    else {
        // With no number to copy, the CRD's default would hold every wait up for good.
        let is_default =
            place.get(context.status()).is_some_and(|it| it == NOT_OBSERVED) && !is_generation_owned(context);
        return (is_default && reading.place.is_some()).then(|| Fault::housekeeping(Edit::remove_at(place)));
    };

    let written = context.observed_generation();
    let is_real = context.generation().is_none_or(|real| stamp <= real);
    let is_numeric = matches!(place.get(context.status()), None | Some(Value::Null | Value::Number(_)));
    if !is_real || !is_numeric || written >= Some(stamp) || is_the_controllers(context, written) {
        return None;
    }
    let fault = Fault::new("status lacks the observedGeneration that the policy publishes").at(place.clone());
    Some(if context.facts.schema.at(&place).may_hold(&stamp.into()) {
        routine(fault, context).repair(Edit::set_at(place, stamp.into()))
    } else {
        fault.if_blocked(WIDEN)
    })
}

/// Whether the controller keeps `status.observedGeneration` itself.
fn is_the_controllers(context: &Context<'_>, written: Option<i64>) -> bool {
    let stored = generation_of(context.stored_status());
    written > stored || (written == stored && written.is_some() && is_generation_owned(context))
}

/// A field that a webhook or a default set has no owner.
fn is_generation_owned(context: &Context<'_>) -> bool {
    let owners = context.facts.managed_fields.and_then(bounded::parse).unwrap_or_default();
    owners.as_array().into_iter().flatten().any(|it| !it["fieldsV1"]["f:status"]["f:observedGeneration"].is_null())
}

//! The sweep: a verdict that was not reassessed becomes Unknown.

use super::set::BuiltIn;
use super::wording::UNSPECIFIED;
use crate::policy::{Action, RuleInfo};
use crate::rules::{Condition, Context, Edit, Fault, Phase};
use crate::status::{ConditionStatus, MESSAGE, REASON, STATUS};

const SWEPT_REASON: &str = "NotReassessed";
const SWEPT_PREFIX: &str = "status-guard: last assessed at generation ";

/// Offers the sweep as the repair of `fault`, unless it would hide a failure, replace a word that a projection
/// promises to keep, or reopen a finished run.
pub(in crate::rules) fn offer(
    fault: Fault,
    context: &Context<'_>,
    condition: &Condition<'_>,
    assessed: i64,
    claimed: i64,
) -> Fault {
    let policy = context.facts.policy;
    let is_verdict = policy.completion.as_ref().is_some_and(|it| it.condition == condition.type_name());
    if condition.status() != Some(ConditionStatus::True) || policy.project_to.is_some() || is_verdict {
        return fault;
    }
    let message = format!("{SWEPT_PREFIX}{assessed}, and not reassessed for generation {claimed}");
    let changes = [(STATUS, ConditionStatus::Unknown.as_str()), (REASON, SWEPT_REASON), (MESSAGE, &message)];
    fault.repair(condition.set_as_of_now(&changes, context)).changing_meaning()
}

/// A controller that sets only `status` again would leave our reason and message under its own verdict.
pub(in crate::rules) const CLEAR_LEFTOVERS: BuiltIn =
    BuiltIn { info: RuleInfo::new("sweep-leftovers", Action::Repair), phase: Phase::Normalize, check: clear_leftovers };

fn clear_leftovers(context: &Context<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for condition in context.conditions().filter(|condition| condition.makes_a_claim()) {
        if condition.reason() == SWEPT_REASON {
            faults.push(Fault::housekeeping(clear(condition, REASON, UNSPECIFIED)));
        }
        if condition.message().starts_with(SWEPT_PREFIX) {
            faults.push(Fault::housekeeping(clear(condition, MESSAGE, "")));
        }
    }
    faults
}

/// Leaves `field` as if the controller had never set it, as far as the schema allows.
fn clear(condition: &Condition<'_>, field: &str, placeholder: &str) -> Edit {
    let schema = condition.list.schema.request;
    match schema.default_of(field) {
        Some(default) => condition.set(field, default.clone()),
        None if schema.requires(field) => condition.set(field, placeholder),
        None => condition.remove(field),
    }
}

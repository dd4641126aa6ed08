//! An object of an old model is marked, so that its owner sees it and it can drain.

use crate::engine::rule::derived::{self, DEPRECATED, DEPRECATED_REASON, Draft};
use crate::engine::rule::{BuiltIn, Context, Fault, Phase, Purpose, Treatment};
use crate::model::status::{ConditionStatus, Entry, REASON};
use crate::model::text::one_line;

pub(super) const RULE: BuiltIn = BuiltIn {
    info: info!("deprecated-model", Repair).without_denial().without_conditions(),
    phase: Phase::Derive,
    check,
};

fn check(context: &Context<'_>) -> Vec<Fault> {
    let fault = fault(context);
    // An object that has its mark, or no status to hold one, is still on the old model.
    let is_unreported = context.facts.purpose == Purpose::Inspect
        && fault.as_ref().is_none_or(|it| it.treatment == Treatment::Housekeeping);
    let left =
        context.facts.policy.deprecation.as_ref().filter(|it| is_unreported && context.facts.object.has(&it.when));
    fault.into_iter().chain(left.map(|it| Fault::new(format!("Still has {}. {}", it.when, it.message)))).collect()
}

fn fault(context: &Context<'_>) -> Option<Fault> {
    let policy = context.facts.policy;
    let deprecation = policy.deprecation.as_ref().filter(|_| context.status().is_object())?;
    let list = policy.project_to.clone().or_else(|| policy.lists.iter().find_map(|list| list.path.exact()))?;
    let is_ours = |entry: Entry<'_>| derived::is_our_deprecation(policy, entry);
    let place = |entry| derived::place(context.status(), &list, is_ours, entry);

    let controller_says_so = context.conditions().any(|condition| condition.type_name() == DEPRECATED);
    if controller_says_so || !context.facts.object.has(&deprecation.when) {
        return place(None).map(Fault::housekeeping);
    }

    let draft = Draft {
        type_name: DEPRECATED,
        status: ConditionStatus::True,
        reason: DEPRECATED_REASON,
        message: &deprecation.message,
        severity: Some("Warning"),
        observed_generation: None,
        since: None,
    };
    let stored = Entry::all(list.get(context.stored_status())).find(|entry| is_ours(*entry));
    let schema = context.facts.schema.at(&list).entry();
    let mut mark = draft.fitted(context, schema, stored);
    // The reason is how we know the mark again, so a schema that cannot hold it gets no mark.
    mark[REASON] = DEPRECATED_REASON.into();
    // As with a projection, a mark that the CRD has come to refuse must not get the controller's writes refused.
    if (!schema.may_hold(&mark) || !derived::has_a_slot(context, &list, is_ours))
        && let Some(withdrawal) = place(None)
    {
        return Some(Fault::housekeeping(withdrawal));
    }
    let edit = place(Some(mark))?;
    if Entry::all(list.get(context.status())).any(is_ours) {
        return Some(Fault::housekeeping(edit));
    }
    let message =
        format!("{} belongs to a deprecated model: {}", deprecation.when, one_line(&deprecation.message, 160));
    Some(Fault::new(message).at(list.clone()).repair(edit))
}

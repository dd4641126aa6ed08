//! `status` is not True, False or Unknown. The repair here is in place; a projection has its own file.

use super::support::wording::{quote, word_as_reason};
use super::{BuiltIn, Condition, Context, Fault, Phase};
use crate::policy::Action;
use crate::status::{ConditionStatus, REASON, STATUS};

pub(super) const RULE: BuiltIn = BuiltIn { info: info!("legacy-status", Repair), phase: Phase::Normalize, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    if is_projecting(context) {
        return Vec::new();
    }
    context.conditions().filter(|condition| is_legacy(condition)).map(fault).collect()
}

pub(super) fn is_projecting(context: &Context<'_>) -> bool {
    let policy = context.facts.policy;
    policy.project_to.is_some() && policy.action(&RULE.info) == Action::Repair
}

pub(super) fn is_legacy(condition: &Condition<'_>) -> bool {
    ConditionStatus::from_standard(condition.entry.word).is_none()
}

fn fault(condition: &Condition<'_>) -> Fault {
    let word = quote(condition.entry.word);
    let Some(status) = condition.status() else {
        let advice = "write True, False or Unknown, or give the word a meaning under conditions.statuses";
        return Fault::about(condition, format!("has status {word}, which standard readers do not know; {advice}"));
    };
    let status = status.as_str();
    let fault =
        Fault::about(condition, format!("has status {word}, which standard readers do not know; write \"{status}\""));
    let has_no_reason = condition.field(REASON).is_none_or(|reason| reason.is_null() || reason == "");
    let reason =
        word_as_reason(condition.entry.word).filter(|_| has_no_reason || has_an_earlier_word_as_reason(condition));
    let with_reason = reason.map(|reason| condition.set(STATUS, status).and(condition.set(REASON, reason)));
    fault.repairs(with_reason).repair(condition.set(STATUS, status)).changing_meaning()
}

/// A controller that sets no reason hands back the word that we put there, and `Ready=True` would say `Error`.
fn has_an_earlier_word_as_reason(condition: &Condition<'_>) -> bool {
    let Some(stored) = condition.stored() else { return false };
    let earlier = condition.field(REASON).and_then(|reason| condition.list.policy.vocabulary.status(reason));
    let was_ours = condition.reason() == stored.text(REASON) && earlier == ConditionStatus::from_standard(stored.word);
    let is_replaced_already = word_as_reason(condition.entry.word) == Some(stored.text(REASON));
    earlier.is_some() && earlier != condition.status() && (was_ours || is_replaced_already)
}

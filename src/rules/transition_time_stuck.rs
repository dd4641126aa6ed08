//! The status changed, and `lastTransitionTime` did not.

use jiff::Timestamp;

use super::{BuiltIn, Condition, Context, Fault, Phase};
use crate::status::TIME;
use crate::status::time::{self, CLOCK_SKEW};

pub(super) const RULE: BuiltIn =
    BuiltIn { info: info!("transition-time-stuck", Repair).without_denial(), phase: Phase::Pin, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    context.conditions().filter_map(|condition| fault(condition, context.facts.now)).collect()
}

fn fault(condition: &Condition<'_>, now: Timestamp) -> Option<Fault> {
    let stored = condition.stored().filter(|stored| !condition.has_status_of(*stored))?;
    // Read loosely: mending the spelling of a stuck time would leave it stuck.
    let written = time::parse_loosely(condition.entry.text(TIME))?;
    // Two real transitions can share a second, so a recent time proves nothing.
    if time::parse_loosely(stored.text(TIME)) != Some(written) || now.duration_since(written) <= CLOCK_SKEW {
        return None;
    }
    let fault = Fault::about(condition, "changed status, but kept its old lastTransitionTime; set it to now");
    Some(fault.repair(condition.set(TIME, time::format(now))))
}

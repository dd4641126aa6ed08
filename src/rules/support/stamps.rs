//! Conditions that are stamped below the generation: stale if they speak for the object, else lagging.

use super::fault::Treatment;
use super::sweep;
use crate::rules::{Condition, Context, Fault, List};
use crate::status::generation_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules) enum Lag {
    Stale,
    Lagging,
}

/// A fault for each condition that is behind in the `wanted` way. `advise` ends the message.
pub(in crate::rules) fn behind(context: &Context<'_>, wanted: Lag, advise: fn(i64) -> String) -> Vec<Fault> {
    let Some(claimed) = context.observed_generation() else { return Vec::new() };
    // After a restore the status is ahead of the object. A stamp of the object's real generation is current.
    let current = context.generation().map_or(claimed, |real| real.min(claimed));
    let generation_is_unchanged = generation_of(context.stored_status()) == Some(claimed);

    let mut faults = Vec::new();
    for list in &context.lists {
        // Where a controller appends to its list, only the last entry of a type is its verdict.
        let stamped = list
            .conditions
            .iter()
            .filter(|it| it.is_last && it.makes_a_claim())
            .filter_map(|it| Some((it, it.stamp()?)));
        let all_are_behind = stamped.clone().all(|(_, stamp)| stamp < current);
        for (condition, stamp) in stamped.filter(|(_, stamp)| *stamp < current) {
            if classify(list, condition, all_are_behind) != wanted {
                continue;
            }
            let message = format!(
                "describes generation {stamp}, but status.observedGeneration is {claimed}; {}",
                advise(current)
            );
            let mut fault = sweep::offer(Fault::about(condition, message), context, condition, stamp, claimed);
            // What happens to its siblings can move an untouched condition between the two rules. That is no new fault.
            let is_untouched =
                |stored| !list.has_summary && condition.has_status_of(stored) && stored.stamp() == Some(stamp);
            let is_carried = condition.is_resent() || condition.stored().is_some_and(is_untouched);
            if generation_is_unchanged && is_carried {
                fault = fault.treated(Treatment::CarriedOver);
            }
            faults.push(fault);
        }
    }
    unless_suspended(context, faults)
}

fn classify(list: &List<'_>, condition: &Condition<'_>, all_are_behind: bool) -> Lag {
    let speaks_for_the_object = if list.has_summary { condition.is_summary() } else { all_are_behind };
    if speaks_for_the_object && !list.is_bad_news(condition) { Lag::Stale } else { Lag::Lagging }
}

/// A controller that is told to stand still acknowledges the generation without reassessing anything.
pub(in crate::rules) fn unless_suspended(context: &Context<'_>, faults: Vec<Fault>) -> Vec<Fault> {
    let is_suspended = |flag| context.facts.object.has_flag(flag);
    if !faults.is_empty() && context.facts.policy.suspended_when.as_ref().is_some_and(is_suspended) {
        return Vec::new();
    }
    faults
}

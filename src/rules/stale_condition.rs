//! A summary condition's own `observedGeneration` is below `status.observedGeneration`.

use crate::policy::Denial;
use crate::rule::generations::{self, Lag};
use crate::rule::{BuiltIn, Context, Fault, Phase};

pub(super) const RULE: BuiltIn = BuiltIn {
    info: info!("stale-condition", Deny).on_bumps().with_default_denial(Denial::Lossless),
    phase: Phase::Judge,
    check,
};

fn check(context: &Context<'_>) -> Vec<Fault> {
    generations::behind(context, &RULE.info, Lag::Stale, |current| {
        format!("reassess it and set its observedGeneration to {current}, or set it to Unknown")
    })
}

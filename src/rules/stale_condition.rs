//! The status claims a generation that its verdict was not made for.

use super::support::stamps::{self, Lag};
use super::{BuiltIn, Context, Fault, Phase};
use crate::policy::Denial;

pub(super) const RULE: BuiltIn = BuiltIn {
    info: info!("stale-condition", Deny).on_bumps().with_default_denial(Denial::Lossless),
    phase: Phase::Judge,
    check,
};

fn check(context: &Context<'_>) -> Vec<Fault> {
    stamps::behind(context, &RULE.info, Lag::Stale, |current| {
        format!("reassess it and set its observedGeneration to {current}, or set it to Unknown")
    })
}

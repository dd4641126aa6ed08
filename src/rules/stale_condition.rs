//! The status claims a generation that its verdict was not made for.

use super::support::stamps::{self, Lag};
use super::{BuiltIn, Context, Fault, Phase};

pub(super) const RULE: BuiltIn = BuiltIn { info: info!("stale-condition", Deny), phase: Phase::Judge, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    stamps::behind(context, Lag::Stale, |current| {
        format!("reassess it and set its observedGeneration to {current}, or set it to Unknown")
    })
}

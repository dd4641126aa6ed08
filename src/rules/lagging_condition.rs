//! A condition other than the summary, or a failure that this write reports, has an older `observedGeneration`.

use crate::rule::generations::{self, Lag};
use crate::rule::{BuiltIn, Context, Fault, Phase};

pub(super) const RULE: BuiltIn =
    BuiltIn { info: info!("lagging-condition", Warn).on_bumps().denied_when_strict(), phase: Phase::Judge, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    generations::behind(context, &RULE.info, Lag::Lagging, |current| {
        format!("reassess it and set its observedGeneration to {current}")
    })
}

//! `status.observedGeneration` is not an integer.

use crate::json::Location;
use crate::policy::Scope;
use crate::rule::{BuiltIn, Context, Fault, Phase};
use crate::status::OBSERVED_GENERATION;
use crate::text::one_line;

pub(super) const RULE: BuiltIn =
    BuiltIn { info: info!("generation-not-integer", Warn).only_for(Scope::Stored), phase: Phase::Normalize, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    let value = &context.status()[OBSERVED_GENERATION];
    if value.is_null() || value.is_i64() {
        return Vec::new();
    }
    let value = one_line(&value.to_string(), 40);
    let message = format!(
        "status.observedGeneration is {value}, not an integer: kubectl wait ignores it, and kstatus fails on it."
    );
    vec![Fault::new(message).at(Location::status().key(OBSERVED_GENERATION))]
}

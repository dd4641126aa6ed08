//! The object reports a failure in a way that kstatus does not read.

use crate::engine::health::Health;
use crate::engine::rule::{BuiltIn, Context, Fault, Phase};
use crate::engine::waits;
use crate::policy::Scope;

pub(super) const RULE: BuiltIn =
    BuiltIn { info: info!("hidden-failure", Warn).only_for(Scope::Stored), phase: Phase::Normalize, check };

fn check(context: &Context<'_>) -> Vec<Fault> {
    let facts = context.facts;
    // The waits read what is stored, and not what a repair would make of it.
    let reading = crate::engine::rule::derived::health_of(facts.stored, facts.object, facts.policy);
    let is_hidden = reading.health == Health::Failed && waits::is_current(facts.object, facts.stored, facts.policy);
    let message = format!("{}, but Helm 4 and Flux take the object for ready (kstatus: Current)", reading.quote);
    reading.place.filter(|_| is_hidden).map(|place| Fault::new(message).at(place)).into_iter().collect()
}

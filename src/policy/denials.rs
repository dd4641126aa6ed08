//! Which writes to a kind `/validate` could deny, so that the API server need not call it for the others.

use serde_json::Value;

use super::{Action, Denial, Mode, PolicySet, RuleInfo};

/// The default lists, and then those of the profiles. `/validate`'s `matchConditions` reads these.
pub(crate) const WATCHED_LISTS: [&str; 11] = [
    "status.conditions",
    "status.parents[].conditions",
    "status.ancestors[].conditions",
    "status.listeners[].conditions",
    "status.bindings[].conditions",
    "status.v1beta2.conditions",
    "status.deprecated.v1beta1.conditions",
    "status.peeringConditions",
    "status.modules.networking.conditions",
    "status.modules.authentication.conditions",
    "status.modules.offloading.conditions",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deniable {
    Nothing,
    /// A write that leaves a condition of [`WATCHED_LISTS`] with an old `observedGeneration`.
    OldConditions,
    Anything,
}

impl PolicySet {
    /// It errs towards more: a policy counts if it matches any object of the kind, whatever overrides it.
    pub(crate) fn deniable(&self, group: &str, kind: &str, catalog: &[RuleInfo]) -> Deniable {
        let layers: Vec<_> = self.for_kind(group, kind).map(super::StatusPolicy::values).collect();
        let any = |holds: &dyn Fn(&Value) -> bool| layers.iter().any(|values| holds(values));
        let is_enforced = self.settings.mode == Mode::Enforce || any(&|it| it["mode"] == Mode::Enforce.as_str());
        if self.settings.dry_run || !is_enforced {
            return Deniable::Nothing;
        }
        let denies = |rule: &RuleInfo| {
            let by_default = if self.settings.strict {
                rule.strict == Action::Deny
            } else {
                rule.default == Action::Deny && rule.default_denial != Denial::Limited
            };
            (by_default || any(&|it| it["rules"][rule.name] == Action::Deny.as_str()))
                && (!rule.needs_completion || any(&|it| !it["completion"].is_null()))
        };
        let is_unwatched = |list: &Value| WATCHED_LISTS.iter().all(|path| list["path"] != *path);
        let has_other_lists =
            any(&|it| it["conditions"]["lists"].as_array().is_some_and(|it| it.iter().any(is_unwatched)));
        let has_other_denials = catalog.iter().any(|rule| !rule.acts_on_bumps && denies(rule));
        if has_other_lists || has_other_denials { Deniable::Anything } else { Deniable::OldConditions }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::set::PROFILES;
    use crate::policy::{Settings, Target};

    /// A list that is missing here would cost its kinds a second call on every write.
    #[test]
    fn the_watched_lists_are_those_of_the_defaults_and_the_profiles() {
        let set = PolicySet::new(Settings::default(), Vec::new());
        let defaults = set.resolve(&Target::kind("example.test", "v1", "Widget", "")).lists;
        let mut lists: std::collections::BTreeSet<_> = defaults.iter().map(|list| list.path.to_string()).collect();
        for profile in PROFILES.iter() {
            let paths = profile.values()["conditions"]["lists"].as_array().into_iter().flatten();
            lists.extend(paths.map(|list| list["path"].as_str().unwrap().to_owned()));
        }
        assert_eq!(lists, WATCHED_LISTS.map(str::to_owned).into());
    }
}

//! The rules in force.

use super::{BUILT_IN, HOUSEKEEPING};
use crate::engine::rule::Rule;
use crate::model::text::{printable, suggestion};
use crate::policy::RuleInfo;

/// The rules that a review runs.
pub struct RuleSet {
    rules: Vec<Box<dyn Rule>>,
    catalog: Vec<RuleInfo>,
}

impl RuleSet {
    /// The rules that status-guard ships with.
    pub fn built_in() -> Self {
        let housekeeping = HOUSEKEEPING.into_iter().fold(Self { rules: Vec::new(), catalog: Vec::new() }, Self::with);
        BUILT_IN.iter().copied().fold(Self { catalog: Vec::new(), ..housekeeping }, Self::with)
    }

    /// Adds `rule` at the end of its phase. Rules with one name share their action in a policy.
    #[must_use]
    pub fn with(mut self, rule: impl Rule) -> Self {
        let info = rule.info();
        if self.catalog.iter().all(|known| known.name != info.name) {
            self.catalog.push(info);
        }
        let position = self.rules.partition_point(|known| known.phase() <= rule.phase());
        self.rules.insert(position, Box::new(rule));
        self
    }

    pub(crate) fn catalog(&self) -> &[RuleInfo] {
        &self.catalog
    }

    /// The rule called `name`, which may be copied from a warning with its colon.
    pub(crate) fn find(&self, name: &str) -> Result<&RuleInfo, String> {
        let wanted = name.trim_end_matches(':').to_lowercase().replace('_', "-");
        self.catalog.iter().find(|rule| rule.name == wanted).ok_or_else(|| {
            let hint = suggestion(&wanted, self.catalog.iter().map(|rule| rule.name));
            format!("unknown rule `{}`{hint} (`status-guard explain` lists them)", printable(name))
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn Rule> {
        self.rules.iter().map(Box::as_ref)
    }
}

impl std::fmt::Debug for RuleSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.catalog.iter().map(|rule| rule.name)).finish()
    }
}

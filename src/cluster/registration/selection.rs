//! Which CRDs are intercepted.

use super::StatusResource;
use crate::cluster::OWN_GROUP;
use crate::policy::matches_any;
use crate::schema::{Crd, is_built_in};

#[derive(Clone, Debug, Default, clap::Args)]
#[group(requires = "registering")]
pub(crate) struct CrdSelection {
    /// Intercept only these API groups; `*` stands for any text (repeatable)
    #[arg(long, value_name = "GROUP")]
    include_group: Vec<String>,

    /// Leave out these API groups (repeatable)
    #[arg(long, value_name = "GROUP")]
    exclude_group: Vec<String>,

    /// Intercept only these kinds, each written as Kind or Kind.group (repeatable)
    #[arg(long, value_name = "KIND")]
    include_kind: Vec<String>,

    /// Leave out these kinds (repeatable)
    #[arg(long, value_name = "KIND")]
    exclude_kind: Vec<String>,
}

impl CrdSelection {
    pub(crate) fn pick(&self, crd: &Crd) -> Option<StatusResource> {
        let Crd { group, kind, plural, .. } = crd;
        let names_kind = |patterns| matches_any(patterns, kind) || matches_any(patterns, &format!("{kind}.{group}"));
        let is_included = (self.include_group.is_empty() || matches_any(&self.include_group, group))
            && (self.include_kind.is_empty() || names_kind(&self.include_kind));
        let is_excluded = matches_any(&self.exclude_group, group) || names_kind(&self.exclude_kind);
        let is_judged = !is_built_in(group)
            && group != OWN_GROUP
            && crd.versions.iter().any(|version| version.served && version.has_status);
        (is_judged && is_included && !is_excluded)
            .then(|| StatusResource { group: group.clone(), plural: plural.clone() })
    }
}

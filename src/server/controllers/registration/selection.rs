//! Which CRDs are intercepted.

use super::StatusResource;
use crate::model::schema::{Crd, is_built_in};
use crate::policy::OWN_GROUP;
use crate::policy::matches_any;

#[derive(Clone, Debug, Default)]
pub(crate) struct CrdSelection {
    pub(crate) include_group: Vec<String>,
    pub(crate) exclude_group: Vec<String>,
    pub(crate) include_kind: Vec<String>,
    pub(crate) exclude_kind: Vec<String>,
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

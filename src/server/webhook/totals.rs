//! Where a review ends up once it counts: the denial metric, the reports' tallies and Events.

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::registry::Registry;

use super::by_kind::ByKind;
use crate::model::status::ObjectRef;
use crate::policy::Action;
use crate::report::findings::{MAX_KINDS, Tallies, Tally};
use crate::server::controllers::events::{Events, Notice};

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct DenialLabels {
    rule: String,
    mode: &'static str,
    group: String,
    kind: String,
}

pub(crate) struct Totals {
    denials: ByKind<DenialLabels>,
    pub(super) tallies: Tallies,
    pub(super) events: Option<Events>,
}

impl Totals {
    pub(crate) fn new(events: Option<Events>, registry: &mut Registry) -> Self {
        let denials = ByKind::default();
        let help = "Writes that a rule denies, without the attempts that the API server makes again by itself";
        registry.register("status_guard_denials", help, denials.family.clone());
        Self { denials, tallies: Tallies::new(), events }
    }

    pub(super) fn announce(&self, notices: Vec<Notice>) {
        if let Some(events) = &self.events {
            for notice in notices {
                events.record(notice);
            }
        }
    }

    pub(super) fn count(&mut self, kind: &ObjectRef, tally: Tally) {
        let mode = tally.mode.unwrap_or_default().as_str();
        for denial in tally.findings.iter().filter(|entry| entry.action == Action::Deny) {
            let labels = |group, kind| DenialLabels { rule: denial.rule.clone(), mode, group, kind };
            self.denials.count(&kind.group, &kind.kind, labels);
        }
        if self.tallies.len() < MAX_KINDS || self.tallies.contains_key(kind) {
            self.tallies.entry(kind.clone()).or_default().merge(tally);
        }
    }
}

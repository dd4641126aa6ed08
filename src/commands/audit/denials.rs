//! The objects whose status writes the guard has denied, so that `audit` does not blame their controllers for silence.

use std::collections::HashMap;

use k8s_openapi::api::core::v1::Event;
use kube::api::ListParams;
use kube::{Api, ResourceExt};

use crate::client::request::send;
use crate::commands::installed::Cluster;
use crate::model::status::{Object, ObjectRef};
use crate::model::text::one_line;
use crate::policy::{Action, Mode};
use crate::server::controllers::events::{DENIED, GENERATION, RULE};
use crate::server::controllers::reports::StatusReport;

const MAX_EVENTS: u32 = 2000;

#[derive(Default)]
pub(super) struct SeenDenials {
    /// The rule, by the object's UID and generation.
    from_events: HashMap<(String, String), String>,
    /// What happened, by object. A report names only a few, but a guard without `--events` has nothing else.
    from_reports: HashMap<ObjectRef, String>,
}

impl SeenDenials {
    /// A user who may read neither Events nor reports only gets a plainer message.
    pub(super) async fn load(cluster: &Cluster, namespace: Option<&str>) -> Self {
        let client = || cluster.client.clone();
        let events: Api<Event> = namespace.map_or_else(|| Api::all(client()), |it| Api::namespaced(client(), it));
        let ours = ListParams::default().fields(&format!("reason={DENIED}")).limit(MAX_EVENTS);
        let mut seen = Self::default();
        for event in send(events.list(&ours)).await.into_iter().flatten() {
            let [generation, rule] =
                [GENERATION, RULE].map(|key| event.annotations().get(key).cloned().unwrap_or_default());
            seen.from_events.insert((event.involved_object.uid.unwrap_or_default(), generation), one_line(&rule, 64));
        }
        let reports = send(Api::<StatusReport>::all(client()).list(&ListParams::default())).await.into_iter().flatten();
        for report in reports.filter(|report| report.tally.mode == Some(Mode::Enforce)) {
            for denial in report.tally.findings.iter().filter(|it| it.action == Action::Deny) {
                let what = format!("has denied writes to it ({})", denial.rule);
                for example in &denial.examples {
                    let (namespace, name) = example.split_once('/').unwrap_or(("", example));
                    let object = ObjectRef { namespace: namespace.into(), name: name.into(), ..report.subject() };
                    seen.from_reports.insert(object, one_line(&what, 120));
                }
            }
        }
        seen
    }

    /// Ends the message about an object that is behind.
    pub(super) fn explain(&self, object: &Object<'_>) -> Option<String> {
        let key = (object.uid.to_string(), object.generation?.to_string());
        let by_event = self.from_events.get(&key).map(|rule| format!("denied its controller's write for it ({rule})"));
        let what = by_event.or_else(|| self.from_reports.get(&ObjectRef::of(object)).cloned())?;
        Some(format!("; status-guard {what}"))
    }
}

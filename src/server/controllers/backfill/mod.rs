//! Sends an empty status patch to each idle object that the webhook would change.
//!
//! It keeps what the guard derives current for every kind that it has the rights to, and makes every other repair for
//! the kinds that `--backfill` names. It works from the objects as they are. So a restart loses nothing, and replicas
//! need no leader: the patch is harmless when a peer was first.

mod queue;
pub(crate) mod rights;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::worker::Worker;
use crate::engine::review::Backfill;
use crate::engine::widen::lapse_of_kind;
use crate::model::schema::Crd;
use crate::policy::OWN_GROUP;
use crate::server::metrics::register;

/// How often the rights and the lapses are checked.
const ROUND: Duration = Duration::from_secs(2);
/// A policy may derive for a thousand kinds.
const PAUSE_BETWEEN_KINDS: Duration = Duration::from_millis(50);

/// Runs a copy of `worker` for each kind that needs one. `named` are the CRDs of `--backfill`. The future never ends.
pub(crate) fn run(named: Vec<String>, worker: Worker, registry: &mut Registry) -> impl Future<Output = ()> + use<> {
    let help = "1 for a kind whose derived fields cannot be kept current";
    let gauges: Family<[(&str, String); 2], Gauge> = register(registry, "status_guard_derivation_lapsed", help);
    for name in &named {
        worker.engine.set_backfill(name, Backfill::AllRepairs);
    }
    async move {
        worker.readiness.ready().await;
        let start = |name: &str| {
            AbortOnDropHandle::new(tokio::spawn(worker.clone().run(name.to_owned(), named.iter().any(|it| it == name))))
        };
        let mut running: HashMap<_, _> = named.iter().map(|name| (name.clone(), start(name))).collect();
        let (engine, mut lapsed) = (&worker.engine, HashMap::new());
        loop {
            let (policies, mut crds) = (engine.policies(), engine.crds.all());
            // One whose policy is gone goes on running, to withdraw what was derived.
            crds.retain(|crd| {
                crd.group != OWN_GROUP
                    && (running.contains_key(&crd.name())
                        || crd.is_widened()
                        || policies.set.derives_for_some(&crd.group, &crd.kind))
            });
            running.retain(|name, _| named.contains(name) || crds.iter().any(|crd| crd.name() == *name));
            for crd in &crds {
                let name = crd.name();
                match (rights::are_granted(&worker.client, crd, None).await, named.contains(&name)) {
                    // The API server cannot be asked, so all stays as it is.
                    (Err(_), _) => {}
                    (Ok(true), is_named) => {
                        engine.set_backfill(&name, if is_named { Backfill::AllRepairs } else { Backfill::Derived });
                        running.entry(name).or_insert_with_key(|name| start(name));
                    }
                    (Ok(false), is_named) => {
                        engine.set_backfill(&name, Backfill::Nothing);
                        running.retain(|other, _| is_named || *other != name);
                    }
                }
                sleep(PAUSE_BETWEEN_KINDS).await;
            }
            let labels = |crd: &Crd| [("group", crd.group.clone()), ("kind", crd.kind.clone())];
            let lapse = |crd: &Arc<Crd>| Some((labels(crd), lapse_of_kind(engine, crd, Timestamp::now())?));
            let before = std::mem::replace(&mut lapsed, crds.iter().filter_map(lapse).collect());
            for labels in before.keys().filter(|it| !lapsed.contains_key(*it)) {
                gauges.remove(labels);
            }
            for (labels, cause) in lapsed.iter().filter(|(labels, cause)| before.get(*labels) != Some(cause)) {
                tracing::warn!("waits cannot be trusted for {cause}");
                gauges.get_or_create(labels).set(1);
            }
            sleep(ROUND).await;
        }
    }
}

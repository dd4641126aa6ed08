//! What `serve` records: reports in the cluster, and the findings for `--fail-on`.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::wiring::Wiring;
use crate::commands::flags::OutputArgs;
use crate::engine::rules::RuleSet;
use crate::model::text::counted;
use crate::report::findings::{MAX_KINDS, Source, Tallies, Tally};
use crate::report::output::{Printer, note};
use crate::server::controllers::events::Events;
use crate::server::controllers::reports::Publisher;
use crate::server::webhook::retries::RetryFilter;
use crate::server::webhook::totals::Totals;

/// The last flush must fit into the pod's grace period.
const LAST_FLUSH: Duration = Duration::from_secs(8);
const LAST_FLUSH_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Reporting {
    gate: Option<OutputArgs>,
    pub(super) retries: Arc<RetryFilter>,
    stop: CancellationToken,
    task: JoinHandle<Tallies>,
}

impl Reporting {
    pub(super) fn start(wiring: &mut Wiring<'_>) -> Self {
        let args = &wiring.args.reporting;
        let gate = args.fail_on.map(|fail_on| OutputArgs { output: args.output.unwrap_or_default(), fail_on });
        let publisher = wiring.client.clone().filter(|_| args.reports);
        let publisher = publisher.map(|client| Publisher::new(client, wiring.readiness.task("reports")));
        let events = args.events.then(|| Events::new(&wiring.on_full, &mut wiring.registry));
        let (totals, counts_all) =
            (Totals::new(events.clone(), &mut wiring.registry), gate.is_some() || publisher.is_some());
        let is_only_replica = wiring.args.registration.register.is_some() || wiring.client.is_none();
        let retries = Arc::new(RetryFilter::new(totals, counts_all, is_only_replica, &wiring.on_full));
        if let Some((events, client)) = events.zip(wiring.client.clone()) {
            let retries = Arc::clone(&retries);
            wiring.tasks.spawn(async move { retries.release_in_time().await });
            wiring.tasks.spawn(events.send(client, wiring.readiness.task("events")));
        }
        let collector = Collector { retries: retries.clone(), publisher, totals: gate.map(|_| Tallies::new()) };
        let stop = CancellationToken::new();
        Self { task: tokio::spawn(collector.run(args.report_interval, stop.clone())), gate, retries, stop }
    }

    /// Call this once the last review is answered. `is_proven` says that the API server's calls are known to arrive.
    pub(super) async fn finish(self, rules: &RuleSet, is_proven: bool) -> Result<ExitCode> {
        self.stop.cancel();
        let totals = self.task.await?;
        let Some(gate) = self.gate else { return Ok(ExitCode::SUCCESS) };
        ensure!(is_proven || !totals.is_empty(), "no call from the API server arrived, so nothing was judged");
        print(&totals, gate.printer(rules))
    }
}

struct Collector {
    retries: Arc<RetryFilter>,
    publisher: Option<Publisher>,
    totals: Option<Tallies>,
}

impl Collector {
    async fn run(mut self, interval: Duration, stop: CancellationToken) -> Tallies {
        stop.run_until_cancelled(async {
            loop {
                sleep(interval).await;
                self.collect(false);
                if let Some(publisher) = &mut self.publisher {
                    publisher.round(false).await;
                }
            }
        })
        .await;
        self.collect(true);
        if let Some(publisher) = &mut self.publisher
            && timeout(LAST_FLUSH, flush(publisher)).await.is_err()
        {
            tracing::error!(kinds = publisher.unsent_kinds(), "exiting with counts that are in no StatusReport");
        }
        self.totals.unwrap_or_default()
    }

    fn collect(&mut self, is_last: bool) {
        let tallies = self.retries.take(is_last);
        if let Some(totals) = &mut self.totals {
            for (kind, tally) in &tallies {
                if totals.len() < MAX_KINDS || totals.contains_key(kind) {
                    totals.entry(kind.clone()).or_default().merge(tally.clone());
                }
            }
        }
        if let Some(publisher) = &mut self.publisher {
            publisher.queue(tallies);
        }
    }
}

async fn flush(publisher: &mut Publisher) {
    publisher.round(true).await;
    while publisher.unsent_kinds() > 0 {
        sleep(LAST_FLUSH_PAUSE).await;
        publisher.round(true).await;
    }
}

fn print(totals: &Tallies, mut printer: Printer) -> Result<ExitCode> {
    for (kind, tally) in totals {
        printer.tally(kind, tally);
        if tally.findings.is_empty() {
            printer.clean(kind, &Source::default());
        }
    }
    let reviews: u64 = totals.values().map(|tally| tally.reviews).sum();
    let findings: u64 = totals.values().map(Tally::finding_count).sum();
    if reviews == 0 {
        note("warning: no status write reached the guard, so nothing was judged");
    }
    printer.gap();
    let (findings, kinds) = (counted(findings, "finding"), counted(totals.len(), "kind"));
    printer.line(&format!("{findings} in {} of {kinds}.", counted(reviews, "review")));
    printer.finish(&json!({"reviews": reviews}))
}

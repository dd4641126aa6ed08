//! `audit --watch`: judges and ranks the writes that a cluster stores.

pub(crate) mod changes;
mod contest;
mod noise;
pub(crate) mod samples;
mod tracker;
mod writer;

use std::pin::pin;
use std::time::{Duration, Instant};

use futures::{Stream, StreamExt};
use indicatif::HumanBytes;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};
use tokio::time::{interval, sleep, timeout, timeout_at};

use self::noise::Noise;
use self::samples::Samples;
use self::tracker::{Rankings, Tracker};
use super::progress::progress_bar;
use super::selection::Audit;
use super::survey::Survey;
use crate::client::raw::RawObject;
use crate::client::request::{RequestError, TIMEOUT};
use crate::client::watch::Change;
use crate::model::text::counted;
use crate::report::findings::Problem;
use crate::report::output::{Printer, merged, note};

/// How long a controller may take over a new generation before its object counts as behind.
const CATCH_UP: Duration = Duration::from_secs(10);
/// How long to go on reading at the end, for writes whose events are on their way.
const LAST_EVENTS: Duration = Duration::from_millis(250);

/// Prints the rankings and then the findings, and returns the rankings as JSON.
pub(super) async fn run(audit: &Audit, duration: Duration, survey: &mut Survey<'_>) -> Value {
    let (trackers, rankings, window) = observe(audit, duration, Rankings::default()).await;
    let ended = Instant::now();
    let summary = print(&trackers, &rankings, window, audit.max_rows, &mut survey.printer);
    survey.printer.examples = rankings.examples;

    for tracker in &trackers {
        for tracked in tracker.objects.values() {
            let is_catching_up = tracked.generations_changed.is_some_and(|since| ended < since + CATCH_UP);
            survey.inspector.read_children(&tracked.json).await;
            survey.object(tracker.kind, &tracked.json, is_catching_up.then_some("generation-behind"));
        }
        survey.end_kind(tracker.kind, tracker.failure.as_ref().filter(|_| !tracker.is_listed));
        if let Some(failure) = tracker.failure.as_ref().filter(|_| tracker.is_listed) {
            survey.fail(tracker.kind, "its writes were not watched: ", failure);
        }
    }
    summary
}

/// Watches for `duration`, and keeps some of the writes. Also says which kinds could not be watched.
pub(crate) async fn sample(audit: &Audit, duration: Duration) -> (Samples, Vec<Problem>) {
    let (trackers, rankings, _) =
        observe(audit, duration, Rankings { samples: Some(Samples::default()), ..Rankings::default() }).await;
    let problem = |tracker: &Tracker<'_>| {
        let message = format!("its writes were not watched: {}", tracker.failure.as_ref()?);
        Some(Problem::new(tracker.kind.id.clone(), message))
    };
    (rankings.samples.unwrap_or_default(), trackers.iter().filter_map(problem).collect())
}

async fn observe(audit: &Audit, duration: Duration, mut rankings: Rankings) -> (Vec<Tracker<'_>>, Rankings, Duration) {
    // Each kind takes a connection, and the usual soft limit of 256 or 1,024 is below what large clusters need.
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(2 * audit.selection.kinds.len() as u64 + 256);
    if limit.current.is_some_and(|current| current < wanted) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit }).ok();
    }
    let (mut trackers, streams): (Vec<_>, Vec<_>) =
        audit.selection.kinds.iter().map(|kind| Tracker::start(audit, kind)).unzip();
    let streams = streams.into_iter().enumerate().map(|(index, events)| events.map(move |change| (index, change)));
    let mut events = futures::stream::select_all(streams);

    list(&mut trackers, &mut events).await;
    let window = follow(&mut trackers, &mut events, duration, &mut rankings).await;
    (trackers, rankings, window)
}

/// Waits until every kind is listed or given up on.
async fn list(trackers: &mut [Tracker<'_>], events: &mut (impl Stream<Item = (usize, Change<RawObject>)> + Unpin)) {
    let progress = progress_bar(trackers.len() as u64, "{pos}/{len} kinds");
    let (mut pending, mut deadline) = (trackers.len(), Instant::now() + TIMEOUT);
    while pending > 0 && Instant::now() < deadline {
        let Ok(Some((index, change))) = timeout_at(deadline.into(), events.next()).await else { break };
        let tracker = &mut trackers[index];
        let (was_listing, is_progress) = (tracker.is_listing(), !matches!(change, Change::Interrupted(_)));
        tracker.take(change, None);
        if was_listing && is_progress {
            deadline = Instant::now() + TIMEOUT;
        }
        if was_listing && !tracker.is_listing() {
            pending -= 1;
            progress.inc(1);
        }
    }
    for tracker in trackers.iter_mut().filter(|tracker| tracker.is_listing()) {
        tracker.give_up(RequestError::Timeout);
    }
    progress.finish_and_clear();
}

/// Counts writes until the time is up or the user interrupts, and says how long that was.
async fn follow(
    trackers: &mut [Tracker<'_>],
    events: &mut (impl Stream<Item = (usize, Change<RawObject>)> + Unpin),
    duration: Duration,
    rankings: &mut Rankings,
) -> Duration {
    let started = Instant::now();
    let (mut time_is_up, mut interrupt) = (pin!(sleep(duration)), pin!(tokio::signal::ctrl_c()));
    // Polling installs the handler, which must be there before the user is told of it.
    if futures::future::poll_immediate(&mut interrupt).await.is_some() {
        return started.elapsed();
    }
    let watched = counted(trackers.iter().filter(|tracker| tracker.is_listed).count(), "kind");
    note(&format!("Watching {watched} for {}. Ctrl-C ends it early.", spoken(duration)));
    let (progress, mut second) = (progress_bar(duration.as_secs(), "{pos}/{len}s"), interval(Duration::from_secs(1)));
    loop {
        tokio::select! {
            event = events.next() => match event {
                Some((index, change)) => trackers[index].take(change, Some(rankings)),
                None => break,
            },
            _ = second.tick() => {
                progress.set_position(started.elapsed().as_secs());
                progress.set_message(counted(rankings.total.writes, "stored write"));
            }
            () = &mut time_is_up => break,
            _ = &mut interrupt => break,
        }
    }
    let stragglers = events.for_each(|(index, change)| {
        trackers[index].take(change, Some(rankings));
        std::future::ready(())
    });
    timeout(LAST_EVENTS, stragglers).await.ok();
    progress.finish_and_clear();
    started.elapsed()
}

fn spoken(duration: Duration) -> String {
    let whole = if duration.as_secs() > 0 { Duration::from_secs(duration.as_secs()) } else { duration };
    format!("{:#}", jiff::SignedDuration::try_from(whole).unwrap_or_default())
}

fn print(
    trackers: &[Tracker<'_>],
    rankings: &Rankings,
    window: Duration,
    max_rows: usize,
    printer: &mut Printer,
) -> Value {
    let Noise { writes, writes_saved: saved, bytes, bytes_saved, .. } = rankings.total;
    let (stored, window_text) = (counted(writes, "stored write"), spoken(window));
    let sizes = format!("{} of {}", HumanBytes(bytes_saved), HumanBytes(bytes));
    printer.heading(&format!("{stored} in {window_text}; Enforce would save {saved}, and {sizes}"));
    let interrupted: Vec<_> =
        trackers.iter().filter_map(|tracker| Some((tracker.kind, tracker.interruption.as_ref()?))).collect();
    if let Some((_, why)) = interrupted.first() {
        let kinds = counted(interrupted.len(), "kind");
        printer.paragraph(&format!("The watch of {kinds} was interrupted, so some writes may be missing: {why}"), 0);
    }
    let summary = json!({
        "seconds": window.as_secs_f64(),
        "interrupted": interrupted.iter().map(|(kind, _)| &kind.id).collect::<Vec<_>>(),
        "kinds": rankings.kinds.print("KIND", window, max_rows, printer),
        "writers": rankings.writers.print("WRITER", window, max_rows, printer),
        "objects": rankings.objects.print("OBJECT", window, max_rows, printer),
    });
    for tracker in trackers {
        printer.tally(&tracker.kind.id, &tracker.tally);
    }
    merged([json!(rankings.total), summary])
}

//! Judges the objects of a live cluster, and the writes that it stores.

mod denials;
mod inspector;
mod selection;
mod survey;
pub(crate) mod watch;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use futures::StreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use self::denials::SeenDenials;
pub(crate) use self::inspector::Inspector;
pub(crate) use self::selection::Selection;
use self::survey::Survey;
use crate::cluster::installed::Cluster;
use crate::output::Printer;
use crate::text::counted;

/// First pages that are fetched ahead. Most kinds have no second one.
const KINDS_AT_ONCE: usize = 8;

/// What every part of an audit works from.
pub(crate) struct Audit {
    pub(crate) cluster: Cluster,
    pub(crate) selection: Selection,
    /// The names of the rules whose findings are left out.
    pub(crate) ignored: Vec<&'static str>,
    pub(crate) max_rows: usize,
}

impl Audit {
    pub(crate) async fn run(&self, watch: Option<Duration>, mut printer: Printer) -> Result<ExitCode> {
        self.cluster.skipped.iter().for_each(|problem| printer.skipped(problem.clone()));
        let mut survey =
            Survey::new(self, printer, SeenDenials::load(&self.cluster, self.selection.namespace.as_deref()).await);
        let mut extra = json!({});
        match watch {
            Some(duration) => extra["watch"] = watch::run(self, duration, &mut survey).await,
            None => list_all(self, &mut survey).await,
        }
        survey.finish(extra)
    }
}

async fn list_all(audit: &Audit, survey: &mut Survey<'_>) {
    let kinds = &audit.selection.kinds;
    let progress = progress_bar(kinds.len() as u64, "{pos}/{len} kinds");
    let first_pages = kinds.iter().map(async |kind| {
        let mut pages =
            kind.pages(&audit.cluster.client, audit.selection.namespace.as_deref(), audit.selection.list_params());
        (kind, pages.next().await, pages)
    });
    let mut first_pages = futures::stream::iter(first_pages).buffered(KINDS_AT_ONCE);
    while let Some((kind, mut next, mut pages)) = first_pages.next().await {
        let mut listed = 0;
        while let Ok(Some(page)) = &next {
            listed += page.len();
            progress.set_message(format!("{}: {}", kind.id.qualified_kind(), counted(listed, "object")));
            for object in page {
                survey.inspector.read_children(object.get()).await;
            }
            progress.suspend(|| {
                for object in page {
                    survey.object(kind, object.get(), None);
                }
                survey.printer.flush();
            });
            next = pages.next().await;
        }
        progress.suspend(|| {
            survey.end_kind(kind, next.as_ref().err());
            survey.printer.flush();
        });
        progress.inc(1);
    }
    progress.finish_and_clear();
}

/// Drawn on standard error, and only on a terminal.
fn progress_bar(length: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{spinner}} [{{bar:20}}] {counter}  {{wide_msg}}"));
    let bar = ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

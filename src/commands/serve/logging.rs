//! The log, on standard error.

use std::io::{IsTerminal, stderr};

use prometheus_client::metrics::counter::Counter;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::model::text::printable;
use crate::report::output::stderr::{Stderr, queue};

#[derive(Debug, clap::Args)]
pub(super) struct LogArgs {
    /// error, warn, info or debug; or a list such as `info,kube=debug`
    #[arg(long, value_name = "FILTER", default_value = "info", value_parser = parse_filter)]
    log_level: Targets,

    /// [default: text on a terminal, else json]
    #[arg(long, value_name = "FORMAT")]
    log_format: Option<LogFormat>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    /// Gives the count of the lines that were dropped because standard error was not read.
    pub(super) fn install(&self) -> Counter {
        let is_terminal = stderr().is_terminal();
        let layer = fmt::layer().with_writer(|| Stderr).with_target(false).log_internal_errors(false);
        let layer = match self.log_format.unwrap_or(if is_terminal { LogFormat::Text } else { LogFormat::Json }) {
            LogFormat::Text => {
                layer.with_ansi(anstream::AutoStream::choice(&stderr()) != anstream::ColorChoice::Never).boxed()
            }
            LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
        };
        // A program that embeds the webhook may have set up a log of its own, which then stays.
        if tracing_subscriber::registry().with(layer).with(self.log_level.clone()).try_init().is_ok() {
            // The usual hook writes to standard error itself, and so could hold up the review whose rule panicked.
            std::panic::set_hook(Box::new(|panic| tracing::error!("{}", printable(&panic.to_string()))));
        }
        queue()
    }
}

fn parse_filter(text: &str) -> Result<Targets, String> {
    // A bare word would be taken for a module, so a misspelt level would silence the log.
    if let Some(word) = text.split(',').find(|part| !part.contains('=') && part.parse::<LevelFilter>().is_err()) {
        return Err(format!("`{word}` is not error, warn, info or debug"));
    }
    let filter: Targets = text.parse().map_err(|error| format!("{error}"))?;
    // kube logs each failed attempt, with whole responses. Our tasks say the same once, in a line.
    Ok(if text.contains("kube") { filter } else { filter.with_target("kube", LevelFilter::OFF) })
}

//! A progress bar on standard error, which is drawn only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub(super) fn progress_bar(length: u64, counter: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{spinner}} [{{bar:20}}] {counter}  {{wide_msg}}"));
    let bar = ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

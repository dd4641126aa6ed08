//! Standard error. Once `serve` has called [`queue`], a reader that has stopped costs lines and never holds anything up.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;

use super::text::without_commands;

const MAX_QUEUED_LINES: usize = 1024;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

static QUEUE: OnceLock<(SyncSender<QueueEntry>, Counter)> = OnceLock::new();

enum QueueEntry {
    Line(Vec<u8>),
    /// Dropped once all before it is written.
    Flush(SyncSender<()>),
}

/// A line on standard error. Unlike `eprintln!`, it cannot panic.
pub(crate) fn note(line: &str) {
    Stderr.write_all(format!("{}\n", without_commands(line)).as_bytes()).ok();
}

/// From now on a thread writes the lines. Gives the count of those that it could not keep up with.
pub(crate) fn queue() -> Counter {
    let start = || {
        let (sender, lines) = mpsc::sync_channel(MAX_QUEUED_LINES);
        std::thread::spawn(move || {
            for queued in lines {
                match queued {
                    QueueEntry::Line(line) => drop(anstream::stderr().write_all(&line)),
                    QueueEntry::Flush(waiting) => drop(waiting),
                }
            }
        });
        (sender, Counter::default())
    };
    QUEUE.get_or_init(start).1.clone()
}

/// Waits a moment for the queued lines to be written.
pub(crate) fn flush() {
    let Some((sender, _)) = QUEUE.get() else { return };
    let ((waiting, written), deadline) = (mpsc::sync_channel(0), Instant::now() + FLUSH_TIMEOUT);
    while sender.try_send(QueueEntry::Flush(waiting.clone())).is_err() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    drop(waiting);
    written.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
}

/// Each write must be whole lines, as the log's are.
pub(crate) struct Stderr;

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        match QUEUE.get() {
            Some((sender, dropped)) if sender.try_send(QueueEntry::Line(line.to_vec())).is_err() => {
                dropped.inc();
            }
            Some(_) => {}
            None => anstream::stderr().write_all(line)?,
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

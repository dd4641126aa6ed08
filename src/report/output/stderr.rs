//! Standard error. Once `serve` has called [`queue`], writing never blocks: if nobody reads, lines are dropped.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;

use super::text::without_commands;

const MAX_QUEUED_LINES: usize = 1024;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

static QUEUE: OnceLock<(SyncSender<Vec<u8>>, Counter)> = OnceLock::new();
static UNWRITTEN_LINES: AtomicUsize = AtomicUsize::new(0);

/// A line on standard error. Unlike `eprintln!`, it cannot panic.
pub(crate) fn note(line: &str) {
    Stderr.write_all(format!("{}\n", without_commands(line)).as_bytes()).ok();
}

/// From now on a thread writes the lines. Gives the count of those that it could not keep up with.
pub(crate) fn queue() -> Counter {
    let start = || {
        let (sender, lines) = mpsc::sync_channel::<Vec<u8>>(MAX_QUEUED_LINES);
        std::thread::spawn(move || {
            for line in lines {
                anstream::stderr().write_all(&line).ok();
                UNWRITTEN_LINES.fetch_sub(1, Ordering::Relaxed);
            }
        });
        (sender, Counter::default())
    };
    QUEUE.get_or_init(start).1.clone()
}

/// Waits a moment for the queued lines to be written.
pub(crate) fn flush() {
    let deadline = Instant::now() + FLUSH_TIMEOUT;
    while UNWRITTEN_LINES.load(Ordering::Relaxed) > 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Each write must be whole lines, as the log's are.
pub(crate) struct Stderr;

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let Some((sender, dropped)) = QUEUE.get() else {
            return anstream::stderr().write_all(line).map(|()| line.len());
        };
        UNWRITTEN_LINES.fetch_add(1, Ordering::Relaxed);
        if sender.try_send(line.to_vec()).is_err() {
            UNWRITTEN_LINES.fetch_sub(1, Ordering::Relaxed);
            dropped.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

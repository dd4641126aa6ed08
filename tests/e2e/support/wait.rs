//! Waits for conditions.

use std::fmt::Debug;
use std::time::{Duration, Instant};

/// Long enough for a busy machine. A passing test never waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Repeats `attempt` until it succeeds. On giving up, panics with `what` and the last error.
pub async fn eventually<T, E: Debug>(what: &str, mut attempt: impl AsyncFnMut() -> Result<T, E>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let started = Instant::now();
        match attempt().await {
            Ok(value) => return value,
            Err(error) => assert!(Instant::now() < deadline, "gave up waiting until {what}: {error:#?}"),
        }
        // A costly attempt, repeated at once, would take the CPU from what it is waiting for.
        tokio::time::sleep(started.elapsed().clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
    }
}

/// Repeats `holds` until it is true.
pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || if holds().await { Ok(()) } else { Err("it never held") }).await;
}

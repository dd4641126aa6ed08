//! Accepts connections, and bounds how many there are and how long each may dawdle.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};

use super::activity::{Activity, ConnectionState};
use super::metrics::{Refusal, TransportMetrics};

/// Longer than the 90 s for which the API server keeps an idle connection, so that it is the one to hang up.
const IDLE_TIMEOUT: Duration = Duration::from_mins(2);
/// No webhook call may last longer.
const REVIEW_TIMEOUT: Duration = Duration::from_secs(30);
const CLOSING_TIMEOUT: Duration = Duration::from_secs(2);
/// By default the API server has given up on a call after this long.
const STALLED_AFTER: Duration = Duration::from_secs(2);
const SWEEP_INTERVAL: Duration = Duration::from_millis(500);
const SHORT_PAUSE: Duration = Duration::from_millis(20);

pub(super) struct Connections {
    open: Mutex<HashMap<u64, Arc<Activity>>>,
    capacity: usize,
    read_timeout: Duration,
    metrics: TransportMetrics,
}

impl Connections {
    pub(super) fn new(capacity: usize, read_timeout: Duration, metrics: TransportMetrics) -> Arc<Self> {
        Arc::new(Self { open: Mutex::default(), capacity, read_timeout, metrics })
    }

    /// Serves each connection in a task of its own, until this future is dropped.
    pub(super) async fn accept<F>(
        self: &Arc<Self>,
        listener: TcpListener,
        serve: impl Fn(TcpStream, Arc<Activity>) -> F,
    ) where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut sweeps = tokio::time::interval(SWEEP_INTERVAL);
        sweeps.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        for id in 0.. {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = sweeps.tick() => {
                    self.close_overdue();
                    continue;
                }
            };
            let stream = match accepted {
                Ok((stream, _)) => stream,
                Err(error) => {
                    self.metrics.refused(Refusal::TooManyConnections, format_args!("cannot accept: {error}"));
                    tokio::time::sleep(SHORT_PAUSE).await;
                    continue;
                }
            };
            let Some(slot) = self.admit(id) else { continue };
            // This fails only on a connection that is already gone, which the first read will find out.
            stream.set_nodelay(true).ok();
            let serving = serve(stream, Arc::clone(&slot.activity));
            tokio::spawn(async move {
                slot.activity.closed.run_until_cancelled(serving).await;
                drop(slot);
            });
        }
    }

    /// Closes idle connections, and waits for the others to finish their request.
    pub(super) async fn drain(&self) {
        while !self.open.lock().is_empty() {
            self.close_where(|phase, _| phase == ConnectionState::Idle);
            self.close_overdue();
            tokio::time::sleep(SHORT_PAUSE).await;
        }
    }

    /// Frees the memory budget of peers that have stopped sending or reading.
    pub(super) fn close_stalled(&self) {
        let holds_memory = |phase| matches!(phase, ConnectionState::LargeBody | ConnectionState::Replying);
        for _ in 0..self.close_where(|phase, lasted| holds_memory(phase) && lasted > STALLED_AFTER) {
            self.metrics.refused(Refusal::TooSlow, "a peer stalled while others were waiting for its memory");
        }
    }

    /// At capacity, the connection that has waited longest for its peer makes way. So idlers cannot lock others out.
    fn admit(self: &Arc<Self>, id: u64) -> Option<Slot> {
        let mut open = self.open.lock();
        if open.len() >= self.capacity {
            let cause = format_args!("over {} connections; closing the one that has waited longest", self.capacity);
            self.metrics.refused(Refusal::TooManyConnections, cause);
            let now = Instant::now();
            let phases = open.iter().map(|(id, activity)| (*id, activity.phase(now)));
            let waiting = phases.filter(|(_, (phase, _))| *phase != ConnectionState::Reviewing);
            let (longest, _) = waiting.max_by_key(|(_, (_, lasted))| *lasted)?;
            open.remove(&longest)?.closed.cancel();
        }
        let activity = Arc::new(Activity::new());
        open.insert(id, Arc::clone(&activity));
        self.metrics.connections.inc();
        Some(Slot { id, activity, connections: Arc::clone(self) })
    }

    fn close_overdue(&self) {
        self.close_where(|phase, lasted| match phase {
            ConnectionState::Idle => lasted > IDLE_TIMEOUT,
            ConnectionState::Closing => lasted > CLOSING_TIMEOUT,
            _ => false,
        });
        let too_slow = self.close_where(|phase, lasted| match phase {
            ConnectionState::Idle | ConnectionState::Closing => false,
            ConnectionState::Reviewing => lasted > REVIEW_TIMEOUT,
            ConnectionState::Handshake
            | ConnectionState::Headers
            | ConnectionState::Body
            | ConnectionState::LargeBody
            | ConnectionState::Replying => lasted > self.read_timeout,
        });
        for _ in 0..too_slow {
            self.metrics.refused(Refusal::TooSlow, format_args!("a peer took over {:?}", self.read_timeout));
        }
    }

    fn close_where(&self, is_due: impl Fn(ConnectionState, Duration) -> bool) -> usize {
        let now = Instant::now();
        let mut open = self.open.lock();
        let due = open.extract_if(|_, activity| {
            let (phase, lasted) = activity.phase(now);
            is_due(phase, lasted)
        });
        due.map(|(_, activity)| activity.closed.cancel()).count()
    }
}

struct Slot {
    id: u64,
    activity: Arc<Activity>,
    connections: Arc<Connections>,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.connections.open.lock().remove(&self.id);
        self.connections.metrics.connections.dec();
    }
}

//! What a connection is doing, and since when. Timeouts are judged from this, so a request needs no timer.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ConnectionState {
    Handshake,
    Idle,
    Headers,
    Body,
    /// Reading a body that has a share of the memory budget.
    LargeBody,
    Reviewing,
    Replying,
    /// Discarding what the peer still sends, so that it can read our refusal.
    Closing,
}

pub(super) struct Activity {
    state: Mutex<(ConnectionState, Instant)>,
    pub(super) closed: CancellationToken,
}

impl Activity {
    pub(super) fn new() -> Self {
        Self { state: Mutex::new((ConnectionState::Handshake, Instant::now())), closed: CancellationToken::new() }
    }

    pub(super) fn enter(&self, phase: ConnectionState) {
        *self.state.lock() = (phase, Instant::now());
    }

    /// The phase, and how long it has lasted.
    pub(super) fn phase(&self, now: Instant) -> (ConnectionState, Duration) {
        let (phase, since) = *self.state.lock();
        (phase, now.saturating_duration_since(since))
    }

    fn advance(&self, from: ConnectionState, to: ConnectionState) {
        let mut state = self.state.lock();
        if state.0 == from {
            *state = (to, Instant::now());
        }
    }
}

/// A stream that notes the two moments that hyper does not tell of: a request's first byte, and a reply's last.
pub(super) struct TrackedStream<'a, S> {
    pub(super) stream: &'a mut S,
    pub(super) activity: &'a Activity,
}

impl<S: AsyncRead + Unpin> AsyncRead for TrackedStream<'_, S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let result = ready!(Pin::new(&mut *self.stream).poll_read(context, buffer));
        self.activity.advance(ConnectionState::Idle, ConnectionState::Headers);
        Poll::Ready(result)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for TrackedStream<'_, S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let result = ready!(Pin::new(&mut *self.stream).poll_flush(context));
        self.activity.advance(ConnectionState::Replying, ConnectionState::Idle);
        Poll::Ready(result)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(context)
    }
}

//! The webhook's port: TLS, then HTTP/1.1, which is all that the API server speaks to a Service.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use prometheus_client::registry::Registry;
use tokio::io::BufReader;
use tokio::net::{TcpListener, TcpStream};

use super::activity::{Activity, ConnectionState, TrackedStream};
use super::admission::Admission;
use super::body::Budget;
use super::connections::Connections;
use super::metrics::{Refusal, TransportMetrics};
use super::routes::{Endpoint, closing};
use crate::server::tls::Acceptor;

/// rustls reads 4 KiB at a time. A buffer below it saves most of those system calls.
const SOCKET_BUFFER: usize = 32 << 10;
/// Also the most that a request's headers may take.
const HTTP_BUFFER: usize = 32 << 10;

pub(crate) struct Server {
    endpoint: Endpoint,
    acceptor: Arc<Acceptor>,
    leaving: AtomicBool,
}

impl Server {
    /// A peer gets `read_timeout` for each of the handshake, the headers, the body and the reply.
    pub(crate) fn new(
        admission: Admission,
        acceptor: Arc<Acceptor>,
        max_connections: usize,
        read_timeout: Duration,
        registry: &mut Registry,
    ) -> Arc<Self> {
        let metrics = TransportMetrics::register(registry);
        let connections = Connections::new(max_connections, read_timeout, metrics.clone());
        let endpoint = Endpoint { admission, budget: Budget::new(), connections, metrics };
        Arc::new(Self { endpoint, acceptor, leaving: AtomicBool::new(false) })
    }

    /// Takes new connections until this future is dropped.
    pub(crate) async fn accept(self: Arc<Self>, listener: TcpListener) {
        self.endpoint.connections.accept(listener, |stream, activity| Arc::clone(&self).serve(stream, activity)).await;
    }

    /// From now on, every answer ends its connection. Kept-alive connections outlive a pod's place in its Service;
    /// this moves them to other replicas without dropping a call.
    pub(crate) fn start_leaving(&self) {
        self.leaving.store(true, Ordering::Relaxed);
    }

    pub(crate) async fn drain(&self) {
        self.endpoint.connections.drain().await;
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, activity: Arc<Activity>) {
        let mut stream = match self.acceptor.accept(BufReader::with_capacity(SOCKET_BUFFER, stream)).await {
            Ok(stream) => stream,
            // Port checks connect and hang up.
            Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) => return,
            Err(error) => {
                let cause = format!("the TLS handshake failed: {error}");
                return self.endpoint.metrics.refused(Refusal::Handshake, cause);
            }
        };
        activity.enter(ConnectionState::Idle);

        let service = service_fn(|request| async {
            let response = self.endpoint.respond(request, &activity).await;
            activity.enter(ConnectionState::Replying);
            Ok::<_, Infallible>(if self.leaving.load(Ordering::Relaxed) { closing(response) } else { response })
        });
        let tracked = TokioIo::new(TrackedStream { stream: &mut stream, activity: &activity });
        let mut http = http1::Builder::new();
        http.header_read_timeout(None).auto_date_header(false).max_buf_size(HTTP_BUFFER);
        if let Err(error) = http.serve_connection(tracked, service).await
            && error.is_parse()
        {
            self.endpoint.metrics.refused(Refusal::NotAReview, error);
        }

        // Closing a socket with unread input resets it, and the peer would lose our last answer.
        activity.enter(ConnectionState::Closing);
        tokio::io::copy_buf(stream.get_mut().0, &mut tokio::io::sink()).await.ok();
    }
}

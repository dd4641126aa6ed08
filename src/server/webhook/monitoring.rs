//! `/healthz`, `/readyz` and `/metrics`, over plain HTTP. They have their own port and their own connections, so
//! they answer while the webhook is overloaded.

use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use super::connections::Connections;
use super::metrics::TransportMetrics;
use crate::server::readiness::Readiness;

const MAX_CONNECTIONS: usize = 64;
const HTTP_BUFFER: usize = 16 << 10;
/// For a whole connection, which carries one request.
const TIMEOUT: Duration = Duration::from_secs(10);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) async fn serve(listener: TcpListener, readiness: Readiness, registry: Registry) {
    let registry = std::sync::Arc::new(registry);
    let routes = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(move || std::future::ready(readyz(&readiness))))
        .route("/metrics", get(move || std::future::ready(metrics(&registry))));
    let serve = |stream, _| {
        let service = TowerToHyperService::new(routes.clone());
        async move {
            let mut http = http1::Builder::new();
            http.header_read_timeout(None).keep_alive(false).max_buf_size(HTTP_BUFFER);
            http.serve_connection(TokioIo::new(stream), service).await.ok();
        }
    };
    Connections::new(MAX_CONNECTIONS, TIMEOUT, TransportMetrics::default()).accept(listener, serve).await;
}

fn readyz(readiness: &Readiness) -> Response {
    match readiness.awaited().as_slice() {
        [] => "ok\n".into_response(),
        awaited => (StatusCode::SERVICE_UNAVAILABLE, format!("waiting for {}\n", awaited.join(", "))).into_response(),
    }
}

fn metrics(registry: &Registry) -> Response {
    let mut text = String::new();
    match prometheus_client::encoding::text::encode(&mut text, registry) {
        Ok(()) => ([(CONTENT_TYPE, OPEN_METRICS)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

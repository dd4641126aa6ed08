//! `POST /mutate` and `POST /validate`.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{CONNECTION, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Router};
use bytes::Bytes;

use super::activity::{Activity, ConnectionState};
use super::admission::{Admission, Route};
use super::body::{BodyError, Budget};
use super::connections::Connections;
use super::metrics::{Refusal, TransportMetrics};

pub(super) struct Endpoint {
    pub(super) admission: Admission,
    pub(super) budget: Budget,
    pub(super) connections: Arc<Connections>,
    pub(super) metrics: TransportMetrics,
}

/// Each request must carry its connection's `Arc<Activity>` as an extension.
pub(super) fn router(endpoint: Arc<Endpoint>) -> Router {
    let review = |route| {
        post(
            async move |State(endpoint): State<Arc<Endpoint>>,
                        Extension(activity): Extension<Arc<Activity>>,
                        request| { endpoint.review(route, request, &activity).await },
        )
    };
    let refuse = |status, cause: &'static str| {
        async move |State(endpoint): State<Arc<Endpoint>>| endpoint.refuse(Refusal::NotAReview, status, cause)
    };
    Router::new()
        .route("/mutate", review(Route::Mutate))
        .route("/validate", review(Route::Validate))
        .method_not_allowed_fallback(refuse(StatusCode::METHOD_NOT_ALLOWED, "POST an AdmissionReview"))
        .fallback(refuse(StatusCode::NOT_FOUND, "the routes are /mutate and /validate"))
        .with_state(endpoint)
}

impl Endpoint {
    async fn review(&self, route: Route, request: Request, activity: &Activity) -> Response {
        let timeout = request.uri().query().and_then(timeout_of);
        let body = match self.budget.read(request.into_body(), activity).await {
            Ok(body) => body,
            Err(error) => return self.refuse_body(&error),
        };
        activity.enter(ConnectionState::Reviewing);
        match self.admission.answer(route, &body.bytes, timeout).await {
            Ok(answer) => {
                self.metrics.requests[route as usize].inc();
                let mut response = Response::new(Bytes::from_owner(body.replace(answer)).into());
                response.headers_mut().insert(CONTENT_TYPE, const { HeaderValue::from_static("application/json") });
                response
            }
            Err(error) => self.refuse(Refusal::NotAReview, StatusCode::BAD_REQUEST, error),
        }
    }

    fn refuse_body(&self, error: &BodyError) -> Response {
        match error {
            BodyError::TooLarge => self.refuse(Refusal::TooLarge, StatusCode::PAYLOAD_TOO_LARGE, error),
            BodyError::Incomplete(_) => self.refuse(Refusal::NotAReview, StatusCode::BAD_REQUEST, error),
            BodyError::Overloaded => {
                self.connections.close_stalled();
                // With a Retry-After, the API server would wait and send the same review again.
                self.refuse(Refusal::Overloaded, StatusCode::SERVICE_UNAVAILABLE, error)
            }
        }
    }

    fn refuse(&self, refusal: Refusal, status: StatusCode, cause: impl Display) -> Response {
        self.metrics.refused(refusal, &cause);
        closing((status, format!("{cause}\n")).into_response())
    }
}

/// Tells the peer not to use the connection again.
pub(super) fn closing(mut response: Response) -> Response {
    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    response
}

/// The API server says how long it will wait, as in `?timeout=2s`.
fn timeout_of(query: &str) -> Option<Duration> {
    let text = query.split('&').find_map(|pair| pair.strip_prefix("timeout="))?;
    text.parse::<jiff::SignedDuration>().ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timeout_is_read_as_go_writes_it() {
        assert_eq!(timeout_of("timeout=2s"), Some(Duration::from_secs(2)));
        assert_eq!(timeout_of("a=b&timeout=1m0s"), Some(Duration::from_mins(1)));
        assert_eq!(timeout_of("timeout=500ms"), Some(Duration::from_millis(500)));
        for query in ["", "timeout=", "timeout=-1s", "timeout=soon"] {
            assert_eq!(timeout_of(query), None, "{query}");
        }
    }
}

//! `POST /mutate` and `POST /validate`.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hyper::body::Incoming;
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode};

use super::activity::{Activity, ConnectionState};
use super::admission::Admission;
use super::body::{BodyError, Budget};
use super::connections::Connections;
use super::metrics::{Refusal, TransportMetrics};
use crate::server::controllers::registration::Side;

pub(super) struct Endpoint {
    pub(super) admission: Admission,
    pub(super) budget: Budget,
    pub(super) connections: Arc<Connections>,
    pub(super) metrics: TransportMetrics,
}

impl Endpoint {
    pub(super) async fn respond(&self, request: Request<Incoming>, activity: &Activity) -> Response {
        let route = request.uri().path().strip_prefix('/');
        let Some(side) = Side::BOTH.into_iter().find(|side| route == Some(side.route())) else {
            return self.refuse(Refusal::NotAReview, StatusCode::NOT_FOUND, "the routes are /mutate and /validate");
        };
        if request.method() != Method::POST {
            let refusal = self.refuse(Refusal::NotAReview, StatusCode::METHOD_NOT_ALLOWED, "POST an AdmissionReview");
            return ([(ALLOW, "POST")], refusal).into_response();
        }
        let timeout = request.uri().query().and_then(timeout_of);
        let body = match self.budget.read(request.into_body(), activity).await {
            Ok(body) => body,
            Err(error) => return self.refuse_body(&error),
        };
        activity.enter(ConnectionState::Reviewing);
        match self.admission.answer(side, &body.bytes, timeout).await {
            Ok(answer) => {
                self.metrics.requests[side as usize].inc();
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

//! `POST /mutate` and `POST /validate`.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode};

use super::activity::{Activity, Phase};
use super::admission::{Admission, Route};
use super::body::{BodyError, Budget};
use super::connections::Connections;
use super::metrics::{Metrics, Refusal};

type Response = hyper::Response<Full<Bytes>>;

pub(super) struct Endpoint {
    pub(super) admission: Arc<Admission>,
    pub(super) budget: Budget,
    pub(super) connections: Arc<Connections>,
    pub(super) metrics: Metrics,
}

impl Endpoint {
    pub(super) async fn respond(&self, request: Request<Incoming>, activity: &Activity) -> Response {
        let (route, answered) = match request.uri().path() {
            "/mutate" => (Route::Mutate, &self.metrics.mutate_requests),
            "/validate" => (Route::Validate, &self.metrics.validate_requests),
            _ => {
                return self.refuse(Refusal::NotAReview, StatusCode::NOT_FOUND, "the routes are /mutate and /validate");
            }
        };
        if request.method() != Method::POST {
            let mut response =
                self.refuse(Refusal::NotAReview, StatusCode::METHOD_NOT_ALLOWED, "POST an AdmissionReview");
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
            return response;
        }
        let timeout = request.uri().query().and_then(timeout_of);
        let body = match self.budget.read(request.into_body(), activity).await {
            Ok(body) => body,
            Err(error) => return self.refuse_body(&error),
        };
        activity.enter(Phase::Reviewing);
        match self.admission.answer(route, &body.bytes, timeout).await {
            Ok(answer) => {
                answered.inc();
                response(StatusCode::OK, "application/json", Bytes::from_owner(body.replace(answer)))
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
        closing(response(status, "text/plain; charset=utf-8", format!("{cause}\n").into()))
    }
}

/// Tells the peer not to use the connection again.
pub(super) fn closing(mut response: Response) -> Response {
    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    response
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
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

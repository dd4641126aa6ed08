//! Turns the body of an `AdmissionReview` into its answer, and records what was found.

mod answer;
mod log;
mod metrics;
mod route;

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use prometheus_client::registry::Registry;
use tracing::Instrument;

use self::answer::Answer;
use self::log::{Log, ReviewLog};
use self::metrics::ReviewMetrics;
pub(crate) use self::route::Route;
use super::recorder::Recorder;
use super::retries::RetryFilter;
use crate::engine::memory::Memory;
use crate::engine::review::request::{NotAReview, Request};
use crate::engine::review::{Engine, Outcome, Purpose, Review, Unjudged};
use crate::model::schema;
use crate::model::status::Object;
use crate::policy::{Mode, Writer};
use crate::server::controllers::probe::PROBE_WARNING;
use crate::server::lookups::children::ChildReader;
use crate::server::lookups::freshness::{CrdCheck, CrdChecker};

const PROBE_LABEL: &str = r#"metadata.labels["status-guard.dev/probe"]"#;

/// Children get half of the request's time, so that the answer is sure to arrive within the rest.
const MAX_LOOKUP_TIME: Duration = Duration::from_secs(2);

/// What a guard with `--cluster` reads from the API server during a review.
pub(crate) struct Lookups {
    pub(crate) children: Arc<ChildReader>,
    pub(crate) crds: CrdChecker,
}

pub(crate) struct Admission {
    engine: Arc<Engine>,
    lookups: Option<Lookups>,
    retries: Arc<RetryFilter>,
    recorder: Option<Recorder>,
    memory: Memory,
    metrics: ReviewMetrics,
    log: Log,
}

impl Admission {
    pub(crate) fn new(
        engine: Arc<Engine>,
        lookups: Option<Lookups>,
        retries: Arc<RetryFilter>,
        recorder: Option<Recorder>,
        memory: Memory,
        registry: &mut Registry,
    ) -> Self {
        let metrics = ReviewMetrics::register(registry);
        Self { engine, lookups, retries, recorder, memory, metrics, log: Log::new() }
    }

    /// The JSON to answer `body` with. `timeout` is how long the API server will wait for it.
    pub(crate) async fn answer(
        &self,
        route: Route,
        body: &[u8],
        timeout: Option<Duration>,
    ) -> Result<Vec<u8>, NotAReview> {
        let started = Instant::now();
        let request = Request::parse(body)?;
        if is_probe(&request) {
            return Ok(Answer::allow(&request.uid).warning(PROBE_WARNING).into_json());
        }
        let span = self.log.of_review(&request.uid).span();
        let outcome = self.review(route, &request, body, timeout).instrument(span).await;
        let answer = Answer::of(&request.uid, &outcome);
        if request.is_dry_run() {
            return Ok(answer.into_json());
        }
        let json = answer.annotated(&outcome).into_json();
        self.metrics.count_review(route, &outcome, started.elapsed());
        Ok(json)
    }

    async fn review(&self, route: Route, request: &Request<'_>, body: &[u8], timeout: Option<Duration>) -> Outcome {
        let log = self.log.of_review(&request.uid);
        let (stored, written) = match request.status_update() {
            Ok((stored, _)) if schema::is_built_in(stored.group()) => {
                return Outcome::unjudged(Mode::Audit, Unjudged::BuiltIn);
            }
            Ok(objects) => objects,
            Err(reason) => {
                log.unjudged(reason, None);
                return Outcome::unjudged(Mode::Audit, reason);
            }
        };
        let writer = Writer { user: request.user(), field_manager: request.field_manager() };
        let mut review = self.engine.review_by(writer, stored, written, Timestamp::now());
        let is_dry_run = request.is_dry_run();
        let mut outcome = match (route, &self.lookups) {
            // With no cluster, a schema is assumed. With one, the CRD is on its way.
            (_, Some(_)) if review.schema().is_none() => Outcome::unjudged(review.policy.mode, Unjudged::UnknownKind),
            (Route::Validate, _) => self.memory.review(&review, Purpose::Validate, is_dry_run),
            (Route::Mutate, None) => self.memory.review(&review, Purpose::Mutate, is_dry_run),
            (Route::Mutate, Some(lookups)) => self.mutate(&mut review, lookups, is_dry_run, timeout, log).await,
        };
        if !is_dry_run {
            outcome.saves_write = outcome.saves_write && !self.memory.is_resend(&review);
            self.metrics.count_findings(stored, &outcome);
            log.outcome(stored, &outcome);
            self.retries.observe(route == Route::Mutate, &review, &outcome, Instant::now());
            if let Some(recorder) = self.recorder.as_ref().filter(|_| route == Route::Mutate) {
                recorder.record(body, &review.policy, review.now);
            }
        }
        outcome
    }

    /// The lookups are boxed, or every review would carry the client's large futures.
    async fn mutate(
        &self,
        review: &mut Review<'_>,
        lookups: &Lookups,
        is_dry_run: bool,
        timeout: Option<Duration>,
        log: ReviewLog<'_>,
    ) -> Outcome {
        if !review.children_needed(Purpose::Mutate).is_empty() {
            let allowance = timeout.map_or(MAX_LOOKUP_TIME / 2, |timeout| MAX_LOOKUP_TIME.min(timeout / 2));
            // A child that cannot be read in time is left out, and so counts as finished.
            for failure in Box::pin(lookups.children.read(&self.engine, review, allowance)).await {
                self.metrics.count_failed_lookup(failure.reason);
                log.failed_lookup(&failure, review.stored);
            }
        }
        let outcome = self.memory.review(review, Purpose::Mutate, is_dry_run);
        // A write that changes nothing cannot be refused, so skip the CRD check.
        let Some(crd) = review.crd.as_ref().filter(|_| !outcome.patch.is_empty() && !outcome.saves_write) else {
            return outcome;
        };

        let check = Box::pin(lookups.crds.check(&self.engine, crd, timeout)).await;
        self.metrics.count_schema_check(check.result());
        if let CrdCheck::Failed(cause) = &check {
            log.failed_schema_check(cause, &review.stored.kind);
        }
        let CrdCheck::Changed(newer) = check else { return outcome };
        review.crd = Some(newer);
        // As a dry run, since the write has been counted.
        self.memory.review(review, Purpose::Mutate, true)
    }
}

fn is_probe(request: &Request<'_>) -> bool {
    let is_labelled = |object: &Object<'_>| PROBE_LABEL.parse().is_ok_and(|label| object.has(&label));
    request
        .created()
        .is_some_and(|object| ["StatusPolicy", "Namespace"].contains(&&*object.kind) && is_labelled(object))
}

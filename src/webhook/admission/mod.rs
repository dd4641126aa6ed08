//! Turns the body of an `AdmissionReview` into its answer, and records what was found.

mod answer;
mod definitions;
mod freshness;
mod log;
mod metrics;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use jiff::Timestamp;
use prometheus_client::registry::Registry;
use serde_json::Value;

use self::answer::Answer;
use self::definitions::{Definitions, Known};
use self::freshness::{Check, Freshness};
use self::log::Log;
pub(crate) use self::metrics::ByKind;
use self::metrics::Metrics;
use super::recorder::Recorder;
use crate::cluster::backfill::Backfilled;
use crate::cluster::children;
use crate::cluster::revisions::{self, Revision};
use crate::memory::Memory;
use crate::policy::{Mode, PolicyCache, Settings, StatusPolicy, Target};
use crate::review::wire::{NotAReview, Request};
use crate::review::{History, Outcome, RepairId, Review, Unjudged};
use crate::rules::RuleSet;
use crate::schema::{self, Definition};
use crate::status::Object;

/// What `doctor` looks for in the answer to its dry run.
pub(crate) const PROBE_WARNING: &str = "status-guard: probe received";
const PROBE_LABEL: &str = r#"metadata.labels["status-guard.dev/probe"]"#;

/// Children get half of the request's time, so that the answer is sure to arrive within the rest.
const MAX_LOOKUP_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Route {
    Mutate,
    Validate,
}

impl Route {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Mutate => "mutate",
            Self::Validate => "validate",
        }
    }
}

/// One review of a status write, judged or not.
pub(crate) struct Seen<'a> {
    pub(crate) route: Route,
    pub(crate) mode: Mode,
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
    /// The field manager, else the user.
    pub(crate) writer: &'a str,
    pub(crate) stored: &'a Object<'a>,
    pub(crate) written: &'a Object<'a>,
    pub(crate) outcome: &'a Outcome,
    pub(crate) now: Timestamp,
}

/// Is shown every review but dry runs, on the request path.
pub(crate) trait Observer: Send + Sync {
    fn observe(&self, seen: &Seen<'_>);
}

#[derive(Default)]
pub(crate) struct Options {
    /// Passes kinds whose CRD has not been seen, where otherwise a schema would be assumed.
    pub(crate) only_known_kinds: bool,
    pub(crate) children: Option<children::Reader>,
    pub(crate) revisions: Option<revisions::Reader>,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) backfilled: Backfilled,
    pub(crate) observers: Vec<Arc<dyn Observer>>,
}

#[derive(Default)]
pub(crate) struct Preview {
    pub(crate) repairs: Vec<RepairId>,
    /// It is a finished run whose completion time depends on its children.
    pub(crate) needs_children: bool,
    /// Differs for another object, generation or set of policies.
    pub(crate) version: u64,
}

pub(crate) struct Admission {
    rules: Arc<RuleSet>,
    settings: Settings,
    options: Options,
    policies: ArcSwap<PolicyCache>,
    definitions: Definitions,
    freshness: Freshness,
    memory: Memory,
    metrics: Metrics,
    log: Log,
}

impl Admission {
    pub(crate) fn new(rules: Arc<RuleSet>, settings: Settings, options: Options, registry: &mut Registry) -> Self {
        Self {
            rules,
            settings,
            options,
            policies: ArcSwap::from_pointee(PolicyCache::new(settings, Vec::new())),
            definitions: Definitions::default(),
            freshness: Freshness::default(),
            memory: Memory::default(),
            metrics: Metrics::register(registry),
            log: Log::new(),
        }
    }

    pub(crate) fn set_policies(&self, policies: Vec<StatusPolicy>) {
        let serial = self.policies.load().serial + 1;
        let mut cache = PolicyCache::new(self.settings, policies);
        cache.serial = serial;
        self.policies.store(Arc::new(cache));
    }

    pub(crate) fn set_definition(&self, definition: Definition, revision: Option<Revision>) {
        self.definitions.insert(definition, revision, Instant::now());
    }

    pub(crate) fn remove_definition(&self, group: &str, kind: &str) {
        self.definitions.remove(group, kind);
    }

    pub(crate) fn replace_definitions(&self, definitions: Vec<Definition>) {
        self.definitions.replace(definitions, Instant::now());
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

        let outcome = match request.status_update() {
            Ok((stored, written)) => self.review(route, (&request, body), stored, written, timeout).await,
            Err(reason) => {
                self.log.unjudged(reason, None);
                Outcome::unjudged(Mode::Audit, reason)
            }
        };
        let answer = Answer::of(&request.uid, &outcome);
        if request.is_dry_run() {
            return Ok(answer.into_json());
        }
        let json = answer.annotated(&outcome).into_json();
        self.metrics.count_review(route, &outcome, started.elapsed());
        Ok(json)
    }

    async fn review(
        &self,
        route: Route,
        (request, body): (&Request<'_>, &[u8]),
        stored: &Object<'_>,
        written: &Object<'_>,
        timeout: Option<Duration>,
    ) -> Outcome {
        let target = Target::of(stored);
        if schema::is_built_in(target.group) {
            return Outcome::unjudged(Mode::Audit, Unjudged::BuiltIn);
        }
        let policy = self.policies.load().get(&target);
        let known = self.definitions.get(target.group, target.kind, Instant::now());
        let other_schemas = known.as_ref().map(|known| known.other_schemas(target.version)).unwrap_or_default();
        let review = Review {
            rules: &self.rules,
            policy: &policy,
            schema: known.as_ref().and_then(|known| known.definition.schema(target.version)),
            other_schemas: &other_schemas,
            stored,
            written,
            user: request.user(),
            field_manager: request.field_manager(),
            now: Timestamp::now(),
            children: &[],
            is_backfilled: known.as_ref().is_some_and(|known| self.options.backfilled.covers(&known.definition)),
            history: History::default(),
        };
        let is_dry_run = request.is_dry_run();
        let mut outcome = match route {
            _ if self.options.only_known_kinds && review.schema.is_none() => {
                Outcome::unjudged(policy.mode, Unjudged::UnknownKind)
            }
            Route::Mutate => self.mutate(review, known.as_ref(), is_dry_run, timeout).await,
            Route::Validate => self.memory.review(review, is_dry_run, |review| review.validate()),
        };
        if !is_dry_run {
            if let Some(recorder) = self.options.recorder.as_ref().filter(|_| route == Route::Mutate) {
                recorder.record(body, &policy, review.now);
            }
            outcome.saves_write = outcome.saves_write && !self.memory.is_resend(&review);
            self.record(&Seen {
                route,
                mode: policy.mode,
                group: target.group,
                kind: target.kind,
                namespace: target.namespace,
                name: &stored.name,
                writer: request.writer(),
                stored,
                written,
                outcome: &outcome,
                now: review.now,
            });
        }
        outcome
    }

    async fn mutate(
        &self,
        review: Review<'_>,
        known: Option<&Known>,
        is_dry_run: bool,
        timeout: Option<Duration>,
    ) -> Outcome {
        let review = Review { children: &self.read_children(&review, timeout).await, ..review };
        let outcome = self.memory.review(review, is_dry_run, |review| review.mutate());
        // The stored status suits any schema.
        let at_risk = known.filter(|_| !outcome.patch.is_empty() && !outcome.saves_write);
        let Some((known, reader)) = at_risk.zip(self.options.revisions.as_ref()) else { return outcome };

        // Boxed, or every review would carry the client's large future.
        let check = Box::pin(self.freshness.check(reader, &self.definitions, known, timeout)).await;
        self.metrics.count_schema_check(check.result());
        if let Check::Failed(cause) = &check {
            self.log.failed_schema_check(cause, &review.stored.kind);
        }
        let Check::Changed(newer) = check else { return outcome };
        let version = review.stored.version();
        let review =
            Review { schema: newer.definition.schema(version), other_schemas: &newer.other_schemas(version), ..review };
        // The write has been counted already.
        self.memory.review(review, true, |review| review.mutate())
    }

    /// What an empty patch of the status would do to `object`. With `reads_children`, a run's children are read first.
    pub(crate) async fn preview(&self, object: &Object<'_>, reads_children: bool) -> Preview {
        let target = Target::of(object);
        let policy = self.policies.load().get(&target);
        let known = self.definitions.current(target.group, target.kind).filter(|_| policy.mode == Mode::Enforce);
        let Some(known) = known else { return Preview::default() };
        let written = object.with_a_status();
        let review = Review {
            rules: &self.rules,
            policy: &policy,
            schema: known.schema(target.version),
            other_schemas: &[],
            stored: object,
            written: &written,
            user: "",
            field_manager: None,
            now: Timestamp::now(),
            children: &[],
            is_backfilled: true,
            history: History::default(),
        };
        let children = if reads_children { self.read_children(&review, None).await } else { Vec::new() };
        let needs_children = !review.children_needed().is_empty();
        let outcome = Review { children: &children, ..review }.mutate();
        let mut version = DefaultHasher::new();
        (&object.uid, object.generation, self.policies.load().serial).hash(&mut version);
        Preview {
            version: version.finish(),
            repairs: if outcome.patch.is_empty() { Vec::new() } else { outcome.stored_repairs },
            needs_children,
        }
    }

    pub(crate) fn definition_named(&self, name: &str) -> Option<Arc<Definition>> {
        self.definitions.named(name)
    }

    /// Differs after each change of the policies.
    pub(crate) fn policies(&self) -> Arc<PolicyCache> {
        self.policies.load_full()
    }

    /// A child that cannot be read in time is left out, and so counts as finished.
    async fn read_children(&self, review: &Review<'_>, timeout: Option<Duration>) -> Vec<Value> {
        let Some(reader) = &self.options.children else { return Vec::new() };
        let references = review.children_needed();
        if references.is_empty() {
            return Vec::new();
        }
        let allowance = timeout.map_or(MAX_LOOKUP_TIME / 2, |timeout| MAX_LOOKUP_TIME.min(timeout / 2));
        let wanted = references.into_iter().map(|it| (self.definitions.current(&it.group, &it.kind), it)).collect();
        // Boxed, or every review would carry the client's large future.
        let (children, failures) = Box::pin(reader.read(&review.stored.namespace, wanted, allowance)).await;
        for failure in failures {
            self.metrics.count_failed_lookup(failure.reason);
            self.log.failed_lookup(&failure, review.stored);
        }
        children
    }

    fn record(&self, seen: &Seen<'_>) {
        self.metrics.count_findings(seen);
        self.log.findings(seen);
        if let Some(reason) = seen.outcome.unjudged {
            self.log.unjudged(reason, Some(seen.stored));
        }
        for observer in &self.options.observers {
            observer.observe(seen);
        }
    }
}

fn is_probe(request: &Request<'_>) -> bool {
    let is_labelled = |object: &Object<'_>| PROBE_LABEL.parse().is_ok_and(|label| object.has(&label));
    request.created().is_some_and(|object| object.kind == "StatusPolicy" && is_labelled(object))
}

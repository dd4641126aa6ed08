//! The metrics of reviews. They count reviews, not writes: the API server may try one patch several times.

use std::borrow::Cow;
use std::time::Duration;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Registry, Unit};

use super::Route;
use crate::engine::review::{Outcome, Unjudged};
use crate::model::status::Object;
use crate::server::webhook::by_kind::ByKind;

const DURATION_BUCKETS: [f64; 13] =
    [0.000_05, 0.000_1, 0.000_25, 0.000_5, 0.001, 0.002_5, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct ReviewLabels {
    route: &'static str,
    result: &'static str,
    reason: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct FindingLabels {
    rule: Cow<'static, str>,
    action: &'static str,
    mode: &'static str,
    group: String,
    kind: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct SavedLabels {
    mode: &'static str,
    group: String,
    kind: String,
}

type OneLabel = [(&'static str, &'static str); 1];

pub(super) struct ReviewMetrics {
    reviews: Family<ReviewLabels, Counter>,
    findings: ByKind<FindingLabels>,
    writes_saved: ByKind<SavedLabels>,
    durations: Family<OneLabel, Histogram, fn() -> Histogram>,
    failed_lookups: Family<OneLabel, Counter>,
}

impl ReviewMetrics {
    pub(super) fn register(registry: &mut Registry) -> Self {
        let metrics = Self {
            reviews: Family::default(),
            findings: ByKind::default(),
            writes_saved: ByKind::default(),
            durations: Family::new_with_constructor(|| Histogram::new(DURATION_BUCKETS)),
            failed_lookups: Family::default(),
        };
        registry.register("status_guard_reviews", "Reviews answered, apart from dry runs", metrics.reviews.clone());
        registry.register(
            "status_guard_findings",
            "Reviews in which a rule found a fault",
            metrics.findings.family.clone(),
        );
        registry.register(
            "status_guard_writes_saved",
            "Writes repaired to nothing; outside Enforce, those that would have been",
            metrics.writes_saved.family.clone(),
        );
        registry.register_with_unit(
            "status_guard_review_duration",
            "Time from a review's last byte to its answer",
            Unit::Seconds,
            metrics.durations.clone(),
        );
        registry.register(
            "status_guard_child_lookup_failures",
            "Children that could not be read, and so counted as finished",
            metrics.failed_lookups.clone(),
        );
        // A series that starts at zero lets `rate` see its first event.
        for route in [Route::Mutate, Route::Validate].map(Route::as_str) {
            drop(metrics.durations.get_or_create(&[("route", route)]));
            for result in ["allowed", "denied"] {
                drop(metrics.reviews.get_or_create(&ReviewLabels { route, result, reason: "" }));
            }
        }
        metrics
    }

    pub(super) fn count_review(&self, route: Route, outcome: &Outcome, duration: Duration) {
        let result = match outcome.unjudged {
            Some(_) => "unjudged",
            None if outcome.denial().is_some() => "denied",
            None if !outcome.patch.is_empty() => "patched",
            None => "allowed",
        };
        let route = route.as_str();
        self.reviews
            .get_or_create(&ReviewLabels { route, result, reason: outcome.unjudged.map_or("", Unjudged::as_str) })
            .inc();
        self.durations.get_or_create(&[("route", route)]).observe(duration.as_secs_f64());
    }

    pub(super) fn count_findings(&self, stored: &Object<'_>, outcome: &Outcome) {
        let mode = outcome.mode.as_str();
        for finding in outcome.findings() {
            let (rule, action) = (&finding.rule, finding.action.as_str());
            self.findings.count(stored.group(), &stored.kind, |group, kind| FindingLabels {
                rule: rule.clone(),
                action,
                mode,
                group,
                kind,
            });
        }
        if outcome.saves_write {
            self.writes_saved.count(stored.group(), &stored.kind, |group, kind| SavedLabels { mode, group, kind });
        }
    }

    pub(super) fn count_failed_lookup(&self, reason: &'static str) {
        self.failed_lookups.get_or_create(&[("reason", reason)]).inc();
    }
}

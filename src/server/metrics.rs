//! What the metrics of the whole process have in common.

use std::sync::atomic::{AtomicUsize, Ordering};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::{Metric, Registry};

/// Past this many series in one metric, further kinds are counted together.
const MAX_SERIES: usize = 10_000;

/// A metric with `N` labels, whose values are fixed words.
pub(crate) type Labelled<M, const N: usize = 1> = Family<[(&'static str, &'static str); N], M>;

/// A new metric, which `registry` exports.
pub(crate) fn register<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// A counter whose last labels are `group` and `kind`. Tenants choose those, so its series are bounded.
pub(crate) struct ByKind {
    family: Family<Vec<(&'static str, String)>, Counter>,
    series: AtomicUsize,
}

impl ByKind {
    pub(crate) fn register(registry: &mut Registry, name: &str, help: &str) -> Self {
        Self { family: register(registry, name, help), series: AtomicUsize::new(0) }
    }

    pub(crate) fn count(&self, labels: &[(&'static str, &str)], group: &str, kind: &str) {
        let series = |group, kind| {
            let all = labels.iter().copied().chain([("group", group), ("kind", kind)]);
            all.map(|(label, value)| (label, value.to_owned())).collect()
        };
        let own = (is_name(group) && is_name(kind)).then(|| series(group, kind));
        if let Some(counter) = own.as_ref().and_then(|own| self.family.get(own)) {
            counter.inc();
            return;
        }
        let own = own.filter(|_| self.series.fetch_add(1, Ordering::Relaxed) < MAX_SERIES);
        self.family.get_or_create(&own.unwrap_or_else(|| series("other", "other"))).inc();
    }
}

/// Whether it can be a real group or kind.
fn is_name(text: &str) -> bool {
    text.len() <= 253 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'-')
}

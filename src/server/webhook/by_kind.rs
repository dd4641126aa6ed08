//! Metrics whose labels name a kind, which is a tenant's input.

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;

/// Past this many series in one metric, further kinds are counted together.
const MAX_SERIES: usize = 10_000;
const OTHER: &str = "other";

/// A counter with `group` and `kind` among its labels, and a bound on its series.
pub(super) struct ByKind<L> {
    pub(super) family: Family<L, Counter>,
    series: AtomicUsize,
}

impl<L: Clone + Eq + Hash> Default for ByKind<L> {
    fn default() -> Self {
        Self { family: Family::default(), series: AtomicUsize::new(0) }
    }
}

impl<L: Clone + Eq + Hash> ByKind<L> {
    pub(super) fn count(&self, group: &str, kind: &str, labels: impl Fn(String, String) -> L) {
        let own = (is_plain(group) && is_plain(kind)).then(|| labels(group.into(), kind.into()));
        if let Some(counter) = own.as_ref().and_then(|own| self.family.get(own)) {
            counter.inc();
            return;
        }
        let own = own.filter(|_| self.series.fetch_add(1, Ordering::Relaxed) < MAX_SERIES);
        self.family.get_or_create(&own.unwrap_or_else(|| labels(OTHER.into(), OTHER.into()))).inc();
    }
}

/// prometheus-client writes label values unescaped, so only what can be a real group or kind becomes one.
fn is_plain(name: &str) -> bool {
    name.len() <= 253 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'-')
}

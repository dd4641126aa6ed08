//! Tells whether denying a write would lose anything but its `observedGeneration` fields.

use serde_json::Value;

use super::attempt::{Attempt, Job};
use super::safety::Gate;
use super::{History, Purpose};
use crate::rules::Facts;
use crate::status::STAMP;

/// Takes those fields out of both statuses, and asks whether the rest of the write would be repaired to nothing.
pub(super) fn changes_only_generations(job: Job<'_>) -> bool {
    let [stored, written] = [job.facts.stored, job.facts.written].map(without_generations);
    let facts = Facts { stored: &stored, written: &written, ..job.facts };
    let job = Job { facts, purpose: Purpose::Mutate, history: History::default(), ..job };
    stored == written || Attempt::run(job, &Gate::open()).is_no_op
}

fn without_generations(value: &Value) -> Value {
    match value {
        Value::Array(entries) => entries.iter().map(without_generations).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(key, _)| *key != STAMP).map(|(key, it)| (key, without_generations(it))).collect()
        }
        scalar => scalar.clone(),
    }
}

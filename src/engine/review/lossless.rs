//! Tells whether denying a write would lose anything but its `observedGeneration` fields.

use serde_json::Value;

use super::attempt::{Attempt, Job};
use super::safety::RepairFilter;
use super::{History, Purpose};
use crate::engine::rule::Facts;
use crate::model::status::OBSERVED_GENERATION;

/// Takes those fields out of both statuses, and asks whether the rest of the write would be repaired to nothing.
pub(super) fn changes_only_generations(job: Job<'_>) -> bool {
    let [stored, written] = [job.facts.stored, job.facts.written].map(without_generations);
    let facts = Facts { stored: &stored, written: &written, ..job.facts };
    let job = Job { facts, purpose: Purpose::Mutate, history: History::default(), ..job };
    stored == written || Attempt::run(job, &RepairFilter::allow_all()).is_no_op
}

fn without_generations(value: &Value) -> Value {
    match value {
        Value::Array(entries) => entries.iter().map(without_generations).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| *key != OBSERVED_GENERATION)
            .map(|(key, it)| (key, without_generations(it)))
            .collect(),
        scalar => scalar.clone(),
    }
}

//! What the usual ways to wait for an object conclude, and which field misleads them.

mod kstatus;
mod kubectl;
#[cfg(test)]
mod tests;
mod trust;

use serde::Serialize;
use serde_json::Value;

pub(crate) use self::trust::{KindWaits, Trust};
use crate::engine::health::{Health, HealthReading};
use crate::model::json::Location;
use crate::model::status::{ConditionStatus, Entry, OBSERVED_GENERATION, Object, ObjectRef, generation_of};
use crate::model::text::one_line;
use crate::policy::Policy;

#[derive(Debug, Serialize)]
pub(crate) struct Waits {
    #[serde(flatten)]
    pub(crate) subject: ObjectRef,
    /// The type that `kubectl wait --for=condition=` is given.
    pub(crate) condition: String,
    pub(crate) kubectl: Conclusion,
    pub(crate) kstatus: Conclusion,
}

#[derive(Debug, Serialize)]
pub(crate) struct Conclusion {
    /// `passes`, `waits` or `fails` for kubectl; for kstatus, its own word.
    pub(crate) result: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<WaitProblem>,
    /// The field that decides, or misleads.
    pub(crate) path: String,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WaitProblem {
    /// It passes, and the object shows that it should not.
    Early,
    /// It passes, and would pass just the same right after an edit.
    MayBeEarly,
    /// The controller's progress will not end it.
    Endless,
}

impl Conclusion {
    fn new(result: &'static str, fault: Option<WaitProblem>, place: &Location, message: impl AsRef<str>) -> Self {
        Self { result, fault, path: place.to_string(), message: one_line(message.as_ref(), 400) }
    }

    /// A wait that passes on an object which says that it is not ready is early, whatever else is wrong with it.
    fn beside(self, reading: &HealthReading) -> Self {
        let is_unready = matches!(reading.health, Health::Failed | Health::Working);
        match &reading.place {
            Some(place) if is_unready && self.passes() && self.fault != Some(WaitProblem::Early) => {
                let message = format!("{}, which this wait does not read.", reading.quote);
                Self::new(self.result, Some(WaitProblem::Early), place, message)
            }
            // The controller's own condition would have decided the reading, so this one is the guard's.
            Some(place) if reading.health == Health::Ready && self.waits_on_a_condition() => {
                let message = format!(
                    "{}, but the Ready that status-guard derived is old; is the object in Enforce?",
                    reading.quote
                );
                Self::new(self.result, Some(WaitProblem::Endless), place, message)
            }
            _ => self,
        }
    }

    fn waits_on_a_condition(&self) -> bool {
        !self.passes() && self.fault.is_none() && self.path.ends_with("].status")
    }

    fn passes(&self) -> bool {
        matches!(self.result, "passes" | "Current")
    }
}

impl Waits {
    pub(crate) fn on(object: &Object<'_>, reading: &HealthReading, policy: &Policy, has_subresource: bool) -> Self {
        let status = object.status().unwrap_or(&Value::Null);
        let facts = WaitedObject { has_subresource, ..WaitedObject::new(object, status, policy) };
        let condition = facts.summary().map_or("Ready", |(_, entry)| entry.type_name).to_owned();
        let [kubectl, kstatus] =
            [kubectl::conclude(&facts, &condition), kstatus::conclude(&facts)].map(|it| it.beside(reading));
        Self { subject: ObjectRef::of(object), condition, kubectl, kstatus }
    }
}

/// Whether Helm 4 and Flux stop waiting for `object` when it has `status`.
pub(crate) fn is_current(object: &Object<'_>, status: &Value, policy: &Policy) -> bool {
    kstatus::conclude(&WaitedObject::new(object, status, policy)).passes()
}

struct WaitedObject<'a> {
    status: &'a Value,
    /// `metadata.generation`.
    generation: i64,
    deleting: bool,
    has_subresource: bool,
    policy: &'a Policy,
}

fn generation_place() -> Location {
    Location::status().key(OBSERVED_GENERATION)
}

impl<'a> WaitedObject<'a> {
    fn new(object: &Object<'_>, status: &'a Value, policy: &'a Policy) -> Self {
        // A file may lack the generation, and the tools then compare nothing.
        let generation = object.generation.or(status[OBSERVED_GENERATION].as_i64()).unwrap_or(1);
        Self { status, generation, deleting: object.deleting, has_subresource: true, policy }
    }

    /// Both tools read `status.conditions` and no other list.
    fn conditions(&self) -> impl Iterator<Item = (Location, Entry<'a>)> + use<'a> {
        let values = self.status["conditions"].as_array().into_iter().flatten().enumerate();
        values.filter_map(|(index, value)| Some((Location::conditions().index(index), Entry::read(value)?)))
    }

    /// `Ready`, or else another condition that sums the object up.
    fn summary(&self) -> Option<(Location, Entry<'a>)> {
        let ready = self.conditions().find(|(_, entry)| entry.type_name == "Ready");
        ready.or_else(|| self.conditions().find(|(_, entry)| self.policy.is_summary(entry.type_name)))
    }

    fn means_true(&self, entry: Entry<'_>) -> bool {
        self.policy.vocabulary.status(entry.raw_status) == Some(ConditionStatus::True)
    }

    /// The field that says which generation a condition is about, and that generation, read as the guard reads them.
    fn assessed(&self, place: &Location, entry: Entry<'_>) -> Option<(Location, i64)> {
        let observed = entry.observed_generation().map(|observed| (place.clone().key(OBSERVED_GENERATION), observed));
        observed.or_else(|| Some((generation_place(), generation_of(self.status)?)))
    }

    /// Why a tool that holds out for a generation is still waiting.
    fn mismatch(&self, result: &'static str, place: &Location, observed: i64) -> Conclusion {
        let generation = self.generation;
        let (fault, why) = if !self.has_subresource {
            (Some(WaitProblem::Endless), "Status is no subresource, so each status write raises the generation again.")
        } else if observed > generation {
            (Some(WaitProblem::Endless), "It is ahead, as after a restore, and must be equal.")
        } else if generation_of(self.status) == Some(generation) {
            (
                Some(WaitProblem::Endless),
                "The controller says it is done with that generation, but left this condition behind.",
            )
        } else {
            (None, "The controller has yet to catch up.")
        };
        Conclusion::new(
            result,
            fault,
            place,
            format!("It is {observed}, and metadata.generation is {generation}. {why}"),
        )
    }
}

/// `Ready is "False" (NoQuota)`.
fn quote(entry: Entry<'_>) -> String {
    let reason = Some(entry.text("reason")).filter(|reason| !reason.is_empty());
    let reason = reason.map(|reason| format!(" ({})", one_line(reason, 64))).unwrap_or_default();
    format!("{} is {}{reason}", one_line(entry.type_name, 64), one_line(&entry.raw_status.to_string(), 64))
}

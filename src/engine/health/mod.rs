//! Reads any status as ready, working, failed, suspended or unknown, and names the field that says so.
//!
//! Each field that follows a known convention gives a [`Signal`], and the strongest decides.

mod conditions;
mod fields;
#[cfg(test)]
mod tests;
mod wording;

use serde_json::Value;

use self::fields::StatusReader;
pub(crate) use self::wording::of_state;
use crate::model::json::Location;
use crate::model::status::words::{WORDS, Words};
use crate::policy::Policy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Health {
    Ready,
    Working,
    Failed,
    Suspended,
    #[default]
    Unknown,
}

impl Health {
    pub(crate) const ALL: [Self; 5] = [Self::Ready, Self::Working, Self::Failed, Self::Suspended, Self::Unknown];
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct HealthReading {
    pub(crate) health: Health,
    /// The field that decides; `None` if no field says anything.
    pub(crate) place: Option<Location>,
    /// What it says, such as `status.phase is "Failed"`.
    pub(crate) quote: String,
    /// The deciding condition's own `observedGeneration`.
    pub(crate) observed_generation: Option<i64>,
}

/// What one field says, from the weakest to the strongest. A *part* is something nested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Signal {
    PartReady,
    PartUnknown,
    PartWorking,
    /// A secondary condition of the object itself is not there yet.
    Pending,
    /// It is deep in the status, or about the last operation, so it counts only if nothing says ready.
    DistantFailure,
    StateReady,
    StateUnknown,
    SummaryReady,
    /// `Ready=True`.
    OwnReady,
    /// `Synced=False` with no telling reason, which is also what work in progress looks like.
    LikelyFailure,
    Working,
    Suspended,
    PartFailed,
    Failed,
}

impl Signal {
    fn health(self) -> Health {
        match self {
            Self::PartReady | Self::StateReady | Self::SummaryReady | Self::OwnReady => Health::Ready,
            Self::PartWorking | Self::Pending | Self::Working => Health::Working,
            Self::DistantFailure | Self::LikelyFailure | Self::PartFailed | Self::Failed => Health::Failed,
            Self::Suspended => Health::Suspended,
            Self::PartUnknown | Self::StateUnknown => Health::Unknown,
        }
    }

    /// What it counts for when it is about a part of the object.
    fn of_a_part(self, is_distant: bool) -> Self {
        match self.health() {
            Health::Ready => Self::PartReady,
            Health::Failed if is_distant || self == Self::DistantFailure => Self::DistantFailure,
            Health::Failed if self == Self::LikelyFailure => self,
            Health::Failed => Self::PartFailed,
            Health::Working => Self::PartWorking,
            Health::Suspended | Health::Unknown => Self::PartUnknown,
        }
    }
}

/// `status` must not hold the conditions that the guard derives.
pub(crate) fn read(status: &Value, kind: &str, policy: &Policy) -> HealthReading {
    read_with(&WORDS, status, kind, policy)
}

fn read_with(words: &Words, status: &Value, kind: &str, policy: &Policy) -> HealthReading {
    StatusReader::new(words, status, kind, policy).read()
}

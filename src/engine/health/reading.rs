//! The result of reading a status.

use crate::model::json::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Health {
    Ready,
    /// Not ready, in a way that a start-up or a rollout could explain.
    Working,
    /// The status says outright that something went wrong.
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
    /// The field that decides; `None` if the status has no sign of health at all.
    pub(crate) place: Option<Location>,
    /// What it says, such as `status.phase is "Failed"`.
    pub(crate) quote: String,
    /// The deciding condition's own `observedGeneration`, or else the newest of any other condition.
    pub(crate) observed_generation: Option<i64>,
    /// Why the health is unknown, if a word is to blame.
    pub(crate) unknown_word: Option<UnknownWord>,
}

/// A word that a policy would have to explain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UnknownWord {
    State(String),
    ConditionType(String),
}

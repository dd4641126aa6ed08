//! Why a policy is invalid.

use crate::model::json::Location;
use crate::model::text::{nearest, one_line};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", one_line(&place.to_string(), 200))]
pub(crate) struct PolicyError {
    pub(crate) place: Location,
    pub(crate) message: String,
}

impl PolicyError {
    pub(super) fn new(place: Location, message: impl AsRef<str>) -> Self {
        Self { place, message: one_line(message.as_ref(), 400) }
    }

    /// `word` is none of `valid`; `what` is the kind of word that was expected.
    pub(super) fn unknown<'a>(place: Location, what: &str, word: &str, valid: impl Iterator<Item = &'a str>) -> Self {
        let hint = nearest(word, valid).map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
        Self::new(place, format!("unknown {what} `{}`{hint}", one_line(word, 80)))
    }
}

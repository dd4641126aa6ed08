//! Whether a kind is safe to enforce.

use super::Tally;
use super::output::{Tone, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
/// From worst to best.
pub(crate) enum Verdict {
    WouldDeny,
    WouldChangeMeaning,
    NotExercised,
    SafeToEnforce,
}

impl Verdict {
    pub(crate) fn of(tally: &Tally) -> Self {
        if tally.writes_denied > 0 {
            Self::WouldDeny
        } else if tally.meanings_changed > 0 {
            Self::WouldChangeMeaning
        } else if tally.judged_bumps == 0 {
            Self::NotExercised
        } else {
            Self::SafeToEnforce
        }
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::WouldDeny => "would deny",
            Self::WouldChangeMeaning => "would change meaning",
            Self::NotExercised => "not exercised",
            Self::SafeToEnforce => "safe to enforce",
        }
    }

    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::WouldDeny => Tone::Bad,
            Self::WouldChangeMeaning => Tone::Changed,
            Self::NotExercised => Tone::Caution,
            Self::SafeToEnforce => Tone::Good,
        }
    }

    pub(crate) fn evidence(tally: &Tally) -> String {
        let reviews = counted(tally.reviews, "review");
        match Self::of(tally) {
            Self::WouldDeny => format!("Enforce denies {} of {reviews}.", tally.writes_denied),
            Self::WouldChangeMeaning => format!(
                "Enforce rewrites a status word in {} of {reviews}, and the controller may read it back.",
                tally.meanings_changed
            ),
            Self::NotExercised if tally.generation_bumps == 0 => {
                format!("No generation bump in {reviews}. Edit an object's spec to cause one.")
            }
            Self::NotExercised => {
                format!("{}, but no condition to judge one by.", counted(tally.generation_bumps, "generation bump"))
            }
            Self::SafeToEnforce => {
                format!("{} judged in {reviews}; nothing denied.", counted(tally.judged_bumps, "generation bump"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gravest_evidence_decides() {
        let mut tally = Tally { reviews: 9, writes_saved: 5, ..Tally::default() };
        assert!(Verdict::evidence(&tally).starts_with("No generation bump in 9 reviews."));
        tally.generation_bumps = 2;
        assert_eq!(Verdict::of(&tally), Verdict::NotExercised);
        assert_eq!(Verdict::evidence(&tally), "2 generation bumps, but no condition to judge one by.");
        tally.judged_bumps = 1;
        assert_eq!(Verdict::of(&tally), Verdict::SafeToEnforce);
        tally.meanings_changed = 1;
        assert_eq!(Verdict::of(&tally), Verdict::WouldChangeMeaning);
        tally.writes_denied = 1;
        assert_eq!(Verdict::of(&tally), Verdict::WouldDeny);
    }
}

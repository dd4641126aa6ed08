//! Whether a kind is safe to enforce.

use std::collections::BTreeSet;

use super::Tally;
use crate::model::text::{counted, word_enum};
use crate::policy::Mode;

word_enum! {
    /// From worst to best.
    pub(crate) Verdict {
        WouldDeny = "would deny",
        WouldChangeMeaning = "would change meaning",
        NotExercised = "not exercised",
        SafeToEnforce = "safe to enforce",
    }
}

/// What a kind's stored objects show. They hold faults from before the guard, which no write may have repeated yet.
#[derive(Default)]
pub(crate) struct StoredCounts {
    pub(crate) objects: u64,
    /// Those with a fault that Enforce denies, such as a stale condition.
    pub(crate) denied: u64,
    /// Those with a condition whose status Enforce replaces, or has set to Unknown for good.
    pub(crate) rewritten: u64,
    pub(crate) modes: BTreeSet<Mode>,
    /// Why they could not all be read.
    pub(crate) failure: Option<String>,
}

impl Verdict {
    /// The verdict, and its evidence in a sentence.
    pub(crate) fn of(tally: &Tally, stored: &StoredCounts) -> (Self, String) {
        let (reviews, objects) = (counted(tally.reviews, "review"), counted(stored.objects, "stored object"));
        let bumps = counted(tally.judged_bumps, "spec edit");
        let (denied, changed) = (tally.writes_denied, tally.meanings_changed);
        let (rewrites, safe) = ("Enforcing this kind rewrites a condition's status", Self::SafeToEnforce);
        if denied > 0 {
            (Self::WouldDeny, format!("Enforce denies {denied} of {reviews}."))
        } else if stored.denied > 0 {
            let share = format!("{} of {objects}", stored.denied);
            (Self::WouldDeny, format!("A fault that Enforce denies is in {share}; audit lists them."))
        } else if changed > 0 {
            let evidence = format!("{rewrites} in {changed} of {reviews}, and the controller may read it back.");
            (Self::WouldChangeMeaning, evidence)
        } else if stored.rewritten > 0 {
            (Self::WouldChangeMeaning, format!("{rewrites} in {} of {objects}.", stored.rewritten))
        } else if let Some(failure) = &stored.failure {
            let evidence = format!("Nothing denied in {reviews}, but the stored objects could not be read: {failure}");
            (Self::NotExercised, evidence)
        } else if tally.sweeps > 0 && tally.mode != Some(Mode::Enforce) {
            let text = "Enforce sets untouched conditions to Unknown on an edit; only Enforce can show that the controller sets them again.";
            (safe, format!("{bumps} judged in {reviews}; nothing denied. {text}"))
        } else if tally.judged_bumps > 0 {
            (safe, format!("{bumps} judged in {reviews}; nothing denied."))
        } else if tally.reviews > 0 && tally.unaffected_by_bumps == tally.reviews {
            (
                safe,
                format!("Nothing denied in {reviews}, and no rule in force acts when a spec of this kind is edited."),
            )
        } else {
            let advice = "Edit an object's spec, and let its controller report.";
            (Self::NotExercised, format!("No spec edit was judged in {reviews}. {advice}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gravest_evidence_decides() {
        let mut tally = Tally { reviews: 9, writes_saved: 5, unaffected_by_bumps: 8, ..Tally::default() };
        let verdict = |tally: &Tally| Verdict::of(tally, &StoredCounts::default()).0;
        assert_eq!(verdict(&tally), Verdict::NotExercised);
        assert_eq!(verdict(&Tally { unaffected_by_bumps: 9, ..tally.clone() }), Verdict::SafeToEnforce);
        tally.judged_bumps = 1;
        assert_eq!(verdict(&tally), Verdict::SafeToEnforce);
        for (stored, expected) in [
            (StoredCounts { denied: 14, ..StoredCounts::default() }, Verdict::WouldDeny),
            (StoredCounts { rewritten: 1, ..StoredCounts::default() }, Verdict::WouldChangeMeaning),
            (StoredCounts { failure: Some("forbidden".into()), ..StoredCounts::default() }, Verdict::NotExercised),
        ] {
            assert_eq!(Verdict::of(&tally, &stored).0, expected);
        }
        tally.meanings_changed = 1;
        assert_eq!(verdict(&tally), Verdict::WouldChangeMeaning);
        tally.writes_denied = 1;
        assert_eq!(verdict(&tally), Verdict::WouldDeny);
    }
}

//! What becomes of findings after a review: where they were seen, their totals, and whether a kind is safe to enforce.
//! Nothing here prints.

mod source;
mod tally;
mod verdict;

pub(crate) use self::source::{Problem, Source};
pub(crate) use self::tally::{FindingCount, MAX_KINDS, Tallies, Tally};
pub(crate) use self::verdict::{StoredCounts, Verdict};

//! What is reported: a rule's faults in one write, with the action taken.

use std::fmt;

use super::MAX_DENIALS;
use crate::policy::{Action, Denial, Policy, RuleInfo};
use crate::rules::Fault;
use crate::status::Location;
use crate::text::one_line;

/// The API server cuts longer warnings when a request has many.
const MAX_LINE_CHARS: usize = 256;

/// Ends the warning about a fault that was repaired.
pub(super) const REPAIRED: &str = " (repaired)";

/// A fault, and what the review made of it.
pub(super) struct Judged {
    pub(super) info: RuleInfo,
    pub(super) action: Action,
    pub(super) note: Option<Note>,
    pub(super) fault: Fault,
}

/// Why a fault is only warned of.
#[derive(Clone, Copy)]
pub(super) enum Note {
    Blocked(Option<&'static str>),
    CanBeDenied,
    /// A profile or a policy chose Warn.
    CanBeDeniedByPolicy,
    BadNews,
    Deleting,
    FirstConditions,
    SaysMore,
    DeniedEnough,
    Undone,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocked(advice) => {
                write!(formatter, "not repaired: {}", advice.unwrap_or("the CRD's schema does not make it safe"))
            }
            Self::CanBeDenied => formatter.write_str("--strict, or Deny in a policy, denies this"),
            Self::CanBeDeniedByPolicy => formatter.write_str("Deny in a policy denies this"),
            Self::BadNews => formatter.write_str("allowed, since the write reports a failure"),
            Self::Deleting => formatter.write_str("allowed, since the object is being deleted"),
            Self::FirstConditions => formatter.write_str("allowed, since these are the object's first conditions"),
            Self::SaysMore => formatter.write_str("allowed, since a denial would lose the rest of the write"),
            Self::DeniedEnough => write!(formatter, "allowed after {MAX_DENIALS} denials"),
            Self::Undone => formatter.write_str("not repaired: the writer keeps undoing the repair"),
        }
    }
}

/// What one rule found in one write. It displays as `rule-name: what is wrong and what to do`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) action: Action,
    pub(crate) message: String,
    /// How many faults it stands for. The message and the place are those of the first.
    pub(crate) count: usize,
    pub(crate) place: Location,
    pub(crate) is_churn: bool,
    pub(crate) denial: Denial,
}

impl Finding {
    /// The rule's name.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// What `Enforce` does about it. This is milder than the rule's action where a promise requires that.
    pub fn action(&self) -> Action {
        self.action
    }

    /// What is wrong and what to do, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.rule, self.message)
    }
}

/// One finding for each rule and action, so that a thousand bad conditions make one warning.
pub(super) fn group(faults: Vec<Judged>, policy: &Policy) -> Vec<Finding> {
    let mut groups: Vec<(Judged, usize)> = Vec::new();
    for judged in faults {
        match groups.iter_mut().find(|(first, _)| first.info.name == judged.info.name && first.action == judged.action)
        {
            Some((_, count)) => *count += 1,
            None => groups.push((judged, 1)),
        }
    }
    groups.into_iter().map(|(first, count)| describe(first, count, policy)).collect()
}

fn describe(Judged { info, action, note, fault }: Judged, count: usize, policy: &Policy) -> Finding {
    let others = if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
    let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
    let reserved = info.name.len() + ": ".len() + others.len() + note.len().max(REPAIRED.len());
    Finding {
        rule: info.name,
        action,
        message: one_line(&fault.message, MAX_LINE_CHARS.saturating_sub(reserved)) + &others + &note,
        count,
        place: fault.place.unwrap_or_else(Location::status),
        is_churn: info.is_churn,
        denial: policy.denial(&info),
    }
}

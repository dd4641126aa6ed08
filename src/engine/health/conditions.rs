//! What a list of conditions says about health.

use std::borrow::Cow;
use std::collections::HashSet;

use jiff::Timestamp;
use serde_json::Value;

use super::reading::Health::{self, Failed, Ready, Suspended, Unknown, Working};
use super::reading::UnknownWord;
use super::signal::Signal;
use super::signal::Weight::{self, Conclusion, Detail, Hint, Summary};
use super::wording;
use crate::model::json::Location;
use crate::model::status::words::{self, WORDS};
use crate::model::status::{ConditionStatus, Entry, MESSAGE, Polarity, REASON, SEVERITY, STATUS, TYPE, time};
use crate::model::text::one_line;
use crate::policy::Policy;

/// Keeps a list of thousands of conditions from taking long.
const MAX_COMPARED: usize = 64;

/// `value` with a `type` and a `status`, if it is a condition in any of the shapes that controllers use.
///
/// `key` is its name in a map. In a list that `is_called_conditions`, an entry with no status holds by being there.
pub(super) fn standard<'a>(value: &'a Value, key: Option<&str>, is_called_conditions: bool) -> Option<Cow<'a, Value>> {
    let fields = value.as_object()?;
    let is_scalar = |it: &&Value| it.is_string() || it.is_boolean();
    let status = [STATUS, "state", "phase"].into_iter().find_map(|it| fields.get(it).filter(is_scalar));
    let is_literal = status.is_some_and(|it| it.is_boolean() || it == "True" || it == "False");
    let text = |field: &str| fields.get(field).and_then(Value::as_str);
    // `{name: a, type: replica, status: Running}` is a member of something.
    if Entry::read(value).is_some() && (is_literal || text("name").is_none() || text(REASON).is_some()) {
        return Some(Cow::Borrowed(value));
    }
    let name = text(TYPE).or(text("condition")).or(text("name")).or(key);
    let name = name.filter(|_| is_literal || is_called_conditions)?;
    let mut condition = fields.clone();
    condition.insert(TYPE.into(), name.into());
    condition.insert(STATUS.into(), status.cloned().unwrap_or_else(|| "True".into()));
    Some(Cow::Owned(condition.into()))
}

/// The signals of conditions that stand side by side. `owner` follows the type in each quote.
pub(super) fn signals(all: &[(Location, Entry<'_>)], owner: &str, is_run: bool, policy: &Policy) -> Vec<Signal> {
    let mut types = HashSet::new();
    let may_repeat = |it: Entry<'_>| {
        policy.repeatable.iter().any(|name| name == it.type_name)
            || WORDS.notice.has(words::of_type(it.type_name).last())
    };
    // A list in which a type repeats is a log, so only its latest entry is current.
    let is_log = !all.iter().all(|(_, it)| types.insert(it.type_name) || may_repeat(*it));
    let current = match all.iter().max_by_key(|(_, it)| it.time()) {
        Some(latest) if is_log => std::slice::from_ref(latest),
        _ => all,
    };
    let is_up = current.iter().any(|(_, it)| it.type_name == "Ready" && it.raw_status == "True");
    let read: Vec<_> = current
        .iter()
        .filter_map(|(place, entry)| {
            let condition = ConditionReader::new(*entry, is_run, is_up, policy);
            Some((place, condition.meaning()?, condition))
        })
        .collect();

    let successes_at_tasks: Vec<_> =
        read.iter().filter(|(_, (health, _), _)| *health == Ready).take(MAX_COMPARED).collect();
    let is_success = |(health, weight): (Health, Weight)| health == Ready && weight >= Summary;
    let successes = read.iter().enumerate().filter(|(_, (_, meaning, _))| is_success(*meaning));
    let last_success = successes.filter_map(|(index, (.., it))| Some((it.changed()?, index))).max();
    let is_busy = read.iter().any(|(_, meaning, it)| *meaning == (Working, Summary) && it.names_a_task());
    let signal =
        |(index, (place, meaning, condition)): (usize, &(&Location, (Health, Weight), ConditionReader<'_>))| {
            let meaning = if is_busy && condition.may_be_under_repair() { (Working, meaning.1) } else { *meaning };
            let meaning = last_success.map_or(Some(meaning), |success| condition.after(success, index, meaning))?;
            Some(Signal {
                observed_generation: condition.entry.observed_generation(),
                unknown_word: (meaning.0 == Unknown).then(|| condition.unknown_word()),
                ..Signal::new(meaning, (*place).clone(), quote(condition.entry, owner))
            })
        };
    let is_current = |(_, (_, meaning, condition)): &(usize, &(_, (Health, Weight), ConditionReader<'_>))| {
        meaning.0 != Failed || !successes_at_tasks.iter().any(|(.., success)| condition.is_overtaken_by(success))
    };
    read.iter().enumerate().filter(is_current).filter_map(signal).collect()
}

struct ConditionReader<'a> {
    entry: Entry<'a>,
    /// The words of its type.
    name: Vec<String>,
    reason: Health,
    is_run: bool,
    /// It stands beside `Ready=True`, so the object is past its start-up.
    is_up: bool,
    policy: &'a Policy,
}

impl<'a> ConditionReader<'a> {
    fn new(entry: Entry<'a>, is_run: bool, is_up: bool, policy: &'a Policy) -> Self {
        let reason = wording::of_reason(entry.text(REASON), policy);
        Self { entry, name: words::of_type(entry.type_name), reason, is_run, is_up, policy }
    }

    fn meaning(&self) -> Option<(Health, Weight)> {
        let (entry, vocabulary) = (self.entry, &self.policy.vocabulary);
        // A value such as `Error` in place of False says how things are, whatever the type.
        let word = entry.raw_status.as_str().filter(|word| !word.eq_ignore_ascii_case("false"));
        let stated = word.map(|word| match vocabulary.status(entry.raw_status) {
            Some(ConditionStatus::False) => Failed,
            Some(_) => Unknown,
            None => wording::of_state(word, false, self.policy),
        });
        match (vocabulary.polarity(entry.type_name), vocabulary.status_of(entry), stated) {
            (.., Some(Failed)) => Some((Failed, Summary)),
            (Polarity::GoodWhenTrue, Some(ConditionStatus::True), _) => Some(self.holds()),
            (Polarity::GoodWhenTrue, None, Some(Ready)) => Some((Ready, self.holds().1.max(Detail))),
            // Knative and Cluster API mark what is no trouble with this severity.
            _ if entry.text(SEVERITY) == "Info" && !self.is_summary() => None,
            (Polarity::GoodWhenTrue, Some(ConditionStatus::False), _) => Some(self.does_not_hold()),
            (Polarity::GoodWhenTrue, Some(ConditionStatus::Unknown), _) => {
                if self.is_telling() {
                    Some(self.pending())
                } else {
                    (self.reason == Working).then_some((Working, Hint))
                }
            }
            (Polarity::GoodWhenTrue, None, Some(Working | Suspended)) => Some(self.pending()),
            (Polarity::GoodWhenTrue, None, _) => Some((Unknown, if self.is_summary() { Summary } else { Hint })),
            (Polarity::BadWhenTrue, Some(ConditionStatus::True), _) => Some((self.trouble(), Summary)),
            (Polarity::Neutral, Some(status), _) => self.activity(status),
            _ => None,
        }
    }

    /// `Ready=True`, `Synced=True`.
    fn holds(&self) -> (Health, Weight) {
        let (known, last) = (&*WORDS, self.name.last());
        let ends_with = |ending: &str| last.is_some_and(|word| word.ends_with(ending));
        if known.finished.has(last) && (self.reason == Failed || (self.reason == Working && ends_with("finished"))) {
            (Failed, Summary)
        } else if self.entry.text(REASON).starts_with("Partially") || (self.is_run && ends_with("running")) {
            (Working, Detail)
        } else if (self.entry.type_name == "Ready" && self.is_summary())
            || (self.name.len() == 1 && known.finished.has(last))
        {
            (Ready, Conclusion)
        } else if self.is_about_the_whole() || self.name == ["running"] {
            (Ready, Summary)
        } else if self.is_telling()
            || (!known.milestone.has(last)
                && (ends_with("ed") || ends_with("able") || known.ready.is_in(&self.name) || self.reason == Ready))
        {
            (Ready, Detail)
        } else {
            (Unknown, Hint)
        }
    }

    /// `Ready=False`, `Valid=False`. Most controllers start with these, so it takes more to call one a failure.
    fn does_not_hold(&self) -> (Health, Weight) {
        let clue = match self.reason {
            Unknown if WORDS.milestone.is_in(&words::split(self.entry.text(REASON))) => Working,
            Unknown | Ready if self.is_telling() => wording::of_reason(self.entry.text(MESSAGE), self.policy),
            clue => clue,
        };
        let is_participle = self.name.last().is_some_and(|word| word.ends_with("ed"));
        match clue {
            _ if self.entry.text(SEVERITY) == "Error" => (Failed, Summary),
            Failed => (Failed, if self.is_telling() { Summary } else { Detail }),
            Suspended if self.is_telling() => (Suspended, Summary),
            Working if !self.is_chosen() || self.reason == Working => self.pending(),
            _ if self.is_verdict() || (self.is_up && WORDS.health_type.has(self.name.last())) => (Failed, Summary),
            _ if self.is_telling() => self.pending(),
            _ if is_participle => (Working, Hint),
            _ => (Unknown, Hint),
        }
    }

    /// `Degraded=True` is a failure. `NotReady=True` and `Unavailable=True` are also how some controllers start.
    fn trouble(&self) -> Health {
        let may_be_starting = wording::of_words(&self.name) == Working && self.reason != Failed;
        if may_be_starting && (!self.is_chosen() || self.reason == Working) { Working } else { Failed }
    }

    /// `ScalingUp`, `Progressing`, `Paused`.
    fn activity(&self, status: ConditionStatus) -> Option<(Health, Weight)> {
        let (known, last) = (&*WORDS, self.name.last());
        // It often stays True for good, as on a Deployment.
        let is_progressing = last.is_some_and(|word| word == "progressing");
        match status {
            _ if known.notice.has(last) => None,
            _ if known.suspended.has(last) => {
                (status == ConditionStatus::True && self.name.len() <= 2).then_some((Suspended, Summary))
            }
            // As on a Deployment, `ReplicaSetUpdated` is a step of the rollout and not its end.
            ConditionStatus::True if self.reason == Ready && !self.entry.text(REASON).ends_with("Updated") => {
                is_progressing.then_some((Ready, Hint))
            }
            ConditionStatus::True => Some((Working, if is_progressing { Detail } else { Summary })),
            ConditionStatus::False => (self.reason == Failed).then_some((Failed, Summary)),
            ConditionStatus::Unknown => is_progressing.then_some((Working, Detail)),
        }
    }

    /// What is left of `meaning` once the object has succeeded at this time and position in the list. Some
    /// controllers only ever add conditions, and never set `Failed` or `Creating` back to False.
    fn after(&self, success: (Timestamp, usize), index: usize, meaning: (Health, Weight)) -> Option<(Health, Weight)> {
        let since = self.changed().filter(|_| self.entry.raw_status == "True");
        match (since, meaning) {
            (Some(since), (Failed, _)) if since < success.0 && WORDS.failed_attempt.is_in(&self.name) => None,
            // kstatus gives `Reconciling` a fixed meaning.
            (Some(since), (Working, weight)) if (since, index) < success && self.entry.type_name != "Reconciling" => {
                Some((Working, weight.min(Detail)))
            }
            _ => Some(meaning),
        }
    }

    /// Whether this is a failed attempt, such as `ReconcileFailed`, that has since been made again with `success`.
    fn is_overtaken_by(&self, success: &Self) -> bool {
        words::are_opposite_outcomes(&success.name, &self.name)
            && self.changed().is_some_and(|failed| Some(failed) < success.changed())
            && self.entry.observed_generation() <= success.entry.observed_generation()
    }

    /// `Issuing` or `ScalingUp`. `Reconciling` stays True through every retry, so it says less.
    fn names_a_task(&self) -> bool {
        self.policy.vocabulary.polarity(self.entry.type_name) == Polarity::Neutral
            && self.entry.type_name != "Reconciling"
    }

    /// Whether a failure may be the very thing that a task is putting right, as `Ready=False` with the reason
    /// `DoesNotExist` is beside `Issuing=True`. An attempt that has failed is not.
    fn may_be_under_repair(&self) -> bool {
        self.reason == Failed
            && self.entry.raw_status == "False"
            && !self.is_verdict()
            && !WORDS.failed_attempt.is_in(&words::split(self.entry.text(REASON)))
    }

    fn changed(&self) -> Option<Timestamp> {
        self.entry.time().max(time::parse(self.entry.text("lastUpdateTime")))
    }

    fn pending(&self) -> (Health, Weight) {
        let is_past = self.name.first().is_some_and(|word| word == "last");
        let weight = if self.is_telling() && !is_past { Detail } else { Hint };
        (Working, if self.is_about_the_whole() { Summary } else { weight })
    }

    fn is_summary(&self) -> bool {
        self.policy.is_summary(self.entry.type_name)
    }

    fn is_about_the_whole(&self) -> bool {
        self.is_summary() || (self.name.len() == 1 && WORDS.health_type.has(self.name.last()))
    }

    /// Whether the policy names the type under `badWhenTrue` or `badWhenFalse`.
    fn is_chosen(&self) -> bool {
        self.policy.vocabulary.own_polarity(self.entry.type_name).is_some()
    }

    /// Whether False means "turned down", as for `Accepted` and `NoErrors`.
    fn is_verdict(&self) -> bool {
        self.is_chosen() || WORDS.verdict_type.has(self.name.last()) || WORDS.failure.has(self.name.last())
    }

    /// Whether we know that the type has to be True.
    fn is_telling(&self) -> bool {
        let last = self.name.last();
        self.is_summary() || self.is_verdict() || WORDS.health_type.has(last) || WORDS.progress_type.has(last)
    }

    fn unknown_word(&self) -> UnknownWord {
        match self.entry.raw_status.as_str() {
            Some(word) if self.policy.vocabulary.status_of(self.entry).is_none() => UnknownWord::State(word.to_owned()),
            _ => UnknownWord::ConditionType(self.entry.type_name.to_owned()),
        }
    }
}

/// `Synced is False (ReconcileError)`.
fn quote(condition: Entry<'_>, owner: &str) -> String {
    let status = condition.raw_status.as_str().map_or_else(|| condition.raw_status.to_string(), str::to_owned);
    let reason = Some(condition.text(REASON)).filter(|reason| !reason.is_empty());
    let reason = reason.map(|reason| format!(" ({})", one_line(reason, 64))).unwrap_or_default();
    format!("{}{owner} is {}{reason}", one_line(condition.type_name, 64), one_line(&status, 32))
}

//! Walks a status, and collects what its fields say about health.

use std::collections::HashSet;

use serde_json::Value;

use super::{Health, HealthReading, Signal, conditions, wording};
use crate::model::json::{Location, Step};
use crate::model::status::words::{self, Words};
use crate::model::status::{Entry, MESSAGE, REASON, is_condition_list};
use crate::model::text::one_line;
use crate::policy::Policy;

/// How a field relates to the object as a whole.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// How many fields lie above it, below `status`.
    parents: usize,
    /// It is under a name such as `lastOperation`.
    is_past: bool,
}

pub(super) struct StatusReader<'a> {
    known: &'a Words,
    status: &'a Value,
    policy: &'a Policy,
    is_run: bool,
    ignored: HashSet<Location>,
    found: Vec<(Signal, HealthReading)>,
    /// The object's own state says that it is at work or has succeeded, so a part's failure is one try among others.
    excuses_parts: bool,
}

impl<'a> StatusReader<'a> {
    pub(super) fn new(known: &'a Words, status: &'a Value, kind: &str, policy: &'a Policy) -> Self {
        let ignored = policy.health.ignore_fields.iter().flat_map(|path| path.find(status)).map(|it| it.location);
        let is_run = policy.completion.is_some() || known.run_kind.has(words::split(kind).last());
        Self { known, status, policy, is_run, ignored: ignored.collect(), found: Vec::new(), excuses_parts: false }
    }

    pub(super) fn read(mut self) -> HealthReading {
        let (status, named) = (self.status, &self.policy.health.fields);
        if named.is_empty() {
            self.value(status, &mut Location::status(), &[], Depth::default());
        }
        for mut found in named.iter().flat_map(|path| path.find(status)) {
            match found.value {
                Some(Value::String(state)) => self.state(state, &found.location, Depth::default(), true),
                Some(Value::Number(state)) => self.state(&state.to_string(), &found.location, Depth::default(), true),
                Some(Value::Bool(state)) => self.state(&state.to_string(), &found.location, Depth::default(), true),
                Some(value) => self.value(value, &mut found.location, &[], Depth::default()),
                None => {}
            }
        }

        // A condition that describes an older spec than another one does is yet to be reassessed.
        let newest = self.found.iter().filter_map(|(_, it)| it.observed_generation).max();
        let weighed = self.found.into_iter().map(|(signal, reading)| match signal {
            _ if reading.observed_generation.is_some() && reading.observed_generation < newest => {
                (if signal > Signal::PartWorking { Signal::Pending } else { Signal::PartWorking }, reading)
            }
            Signal::PartFailed if self.excuses_parts => (Signal::DistantFailure, reading),
            _ => (signal, reading),
        });
        // Of equals, the first.
        let weighed: Vec<_> = weighed.collect();
        let mut strongest = weighed.iter().rev().max_by_key(|(signal, _)| *signal);
        // A wait that ends too early does more harm than a long one, so only the controller's own Ready outweighs this.
        if strongest.is_some_and(|(signal, _)| signal.health() == Health::Ready && *signal != Signal::OwnReady) {
            strongest = weighed.iter().find(|(signal, _)| *signal == Signal::Pending).or(strongest);
        }
        strongest
            .cloned()
            .map(|(signal, reading)| HealthReading { health: signal.health(), ..reading })
            .unwrap_or_default()
    }

    /// `name` has the words of the field that holds `value`.
    fn value(&mut self, value: &Value, place: &mut Location, name: &[String], depth: Depth) {
        let known = self.known;
        if self.ignored.contains(place) {
            return;
        }
        let is_error = known.error_field.has(name.last())
            || matches!(name, [.., error, detail] if known.error_field.has(Some(error)) && known.error_detail.has(Some(detail)));
        match value {
            _ if is_error && let Some(text) = error_text(value, known) => {
                let quote = format!("{place} is \"{}\"", one_line(text, 100));
                // Controllers often leave an error behind in a part that has since recovered.
                self.add(Signal::Failed, Depth { is_past: depth.is_past || depth.parents > 0, ..depth }, place, &quote);
            }
            Value::String(state) if known.state_field.has(name.last()) => {
                self.state(state, place, depth, name.len() == 1);
            }
            Value::Bool(flag) => self.flag(*flag, place, name, depth),
            Value::Array(entries) if is_condition_list(value) => {
                self.conditions(entries, place, depth);
            }
            Value::Array(entries) => {
                for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_object()) {
                    place.0.push(Step::Index(index));
                    self.value(entry, place, name, depth);
                    place.0.pop();
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    let inner = words::split(key);
                    let parents = depth.parents + usize::from(!name.is_empty());
                    let is_past = depth.is_past || inner.first().is_some_and(|word| word == "last");
                    if !known.skipped_field.has_any(&inner) && !inner.is_empty() {
                        place.0.push(Step::Key(key.clone()));
                        self.value(field, place, &inner, Depth { parents, is_past });
                        place.0.pop();
                    }
                }
            }
            _ => {}
        }
    }

    /// An unknown state counts only in the `is_main` field, such as `phase`, and not in one such as `protectionState`.
    fn state(&mut self, state: &str, place: &Location, depth: Depth, is_main: bool) {
        let signal = match wording::of_state(state, self.is_run, self.known, self.policy) {
            Health::Failed => Signal::Failed,
            Health::Working => Signal::Working,
            Health::Suspended if is_main => Signal::Suspended,
            Health::Ready if is_main => Signal::StateReady,
            Health::Ready => Signal::PartReady,
            Health::Unknown if is_main && !state.is_empty() => Signal::StateUnknown,
            Health::Suspended | Health::Unknown => Signal::PartUnknown,
        };
        let is_finished = signal == Signal::StateReady && self.known.finished.has_any(&words::split(state));
        self.excuses_parts |= depth.parents == 0 && !depth.is_past && (is_finished || signal == Signal::Working);
        self.add(signal, depth, place, &format!("{place} is \"{}\"", one_line(state, 100)));
    }

    fn flag(&mut self, flag: bool, place: &Location, name: &[String], depth: Depth) {
        let words: Vec<_> = name.iter().map(String::as_str).collect();
        let signal = match (words.as_slice(), flag) {
            (["ready" | "healthy"] | ["is", "ready"] | ["ready", "to", "use"], true) => Signal::StateReady,
            (["ready" | "healthy"] | ["is", "ready"] | ["ready", "to", "use"], false) => Signal::Working,
            // A longer name, such as `rollbackOnFailure`, is more often a setting.
            ([_] | ["is" | "has", _], true) if self.known.failure.has(name.last()) => Signal::Failed,
            ([_] | ["is", _], true) if self.known.suspended.has(name.last()) => Signal::Suspended,
            _ => return,
        };
        self.add(signal, depth, place, &format!("{place} is {flag}"));
    }

    fn conditions(&mut self, entries: &[Value], list: &Location, depth: Depth) {
        let all: Vec<_> = entries.iter().enumerate().filter_map(|(at, it)| Some((at, Entry::read(it)?))).collect();
        let mut types = HashSet::new();
        // A list in which a type repeats is a log, so only its last entry is current.
        let repeats = |it: Entry<'_>| {
            self.policy.repeatable.iter().any(|name| name == it.type_name)
                || self.known.notice.has(words::of_type(it.type_name).last())
        };
        let is_log = !all.iter().all(|(_, it)| types.insert(it.type_name) || repeats(*it));
        for &(index, condition) in all.iter().skip(if is_log { all.len() - 1 } else { 0 }) {
            let place = list.clone().index(index);
            if !self.policy.health.ignores(condition.type_name)
                && !self.ignored.contains(&place)
                && let Some(signal) = conditions::signal(condition, self.known, self.policy)
            {
                let owner = if depth.parents > 0 { format!(" in {list}") } else { String::new() };
                self.add(signal, depth, &place, &quote(condition, &owner)).observed_generation =
                    condition.observed_generation();
            }
        }
    }

    fn add(&mut self, signal: Signal, depth: Depth, place: &Location, quote: &str) -> &mut HealthReading {
        let is_part = depth.parents > 0 || depth.is_past;
        let signal = if is_part { signal.of_a_part(depth.parents > 1 || depth.is_past) } else { signal };
        let reading = HealthReading { place: Some(place.clone()), quote: one_line(quote, 200), ..Default::default() };
        &mut self.found.push_mut((signal, reading)).1
    }
}

/// The error in a string, in an object with a message, or in a list of either.
fn error_text<'v>(value: &'v Value, known: &Words) -> Option<&'v str> {
    match value {
        Value::String(text) => (!known.no_error.has(Some(&text.trim().to_lowercase()))).then_some(text),
        Value::Object(fields) => {
            [MESSAGE, REASON, "description"].iter().find_map(|it| error_text(fields.get(*it)?, known))
        }
        Value::Array(entries) => entries.iter().find_map(|entry| error_text(entry, known)),
        _ => None,
    }
}

/// `Synced is False (ReconcileError)`.
fn quote(condition: Entry<'_>, owner: &str) -> String {
    let status = condition.raw_status.as_str().map_or_else(|| condition.raw_status.to_string(), str::to_owned);
    let reason = Some(condition.text(REASON)).filter(|reason| !reason.is_empty());
    let reason = reason.map(|reason| format!(" ({})", one_line(reason, 64))).unwrap_or_default();
    format!("{}{owner} is {}{reason}", one_line(condition.type_name, 64), one_line(&status, 32))
}

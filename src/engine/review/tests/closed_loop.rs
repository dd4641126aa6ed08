//! Generated controllers, each run to rest with and without the guard. A sample of them also runs against a real API
//! server, in `tests/e2e/rules/habits.rs`.

use std::collections::HashMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::controller::{self, Api, Edit, Habits, Rest, Verb};
use super::promises::for_all;
use super::{RULES, Write};
use crate::engine::memory::Memory;
use crate::engine::review::Purpose;

/// The stored object, which each write is merged into as its verb says.
struct Stored {
    write: Write,
    /// `None` without the guard.
    memory: Option<Memory>,
    last_applied: HashMap<&'static str, Value>,
}

impl Api for Stored {
    async fn get(&mut self) -> Value {
        self.write.stored.clone()
    }

    async fn set_spec(&mut self, spec: Value) {
        let object = &mut self.write.stored;
        object["metadata"]["generation"] = (object["metadata"]["generation"].as_i64().unwrap() + 1).into();
        object["spec"] = spec;
    }

    async fn write(&mut self, manager: &'static str, verb: Verb, status: Value) -> bool {
        let write = &mut self.write;
        write.now += SignedDuration::from_millis(100);
        write.written = write.stored.clone();
        match verb {
            Verb::Put => write.written["status"] = status.clone(),
            Verb::Merge => json_patch::merge(&mut write.written["status"], &status),
            Verb::Apply => apply(&mut write.written["status"], self.last_applied.get(manager), &status),
        }
        if let Some(memory) = &self.memory {
            let outcome = write.with(&RULES, |review| memory.review(review, Purpose::Mutate, false));
            if outcome.denial().is_some() {
                return false;
            }
            *write = write.patched(&outcome);
            assert_eq!(write.validate().findings(), [], "another replica denies what this one let through");
        }
        write.stored = write.written.clone();
        self.last_applied.insert(manager, status);
        true
    }
}

/// Removes what the applier sent last time and no longer does. Conditions are keyed by type.
fn apply(live: &mut Value, last: Option<&Value>, sent: &Value) {
    if let Value::Array(entries) = sent {
        let mut all = live.as_array().cloned().unwrap_or_default();
        for entry in entries {
            let is_it = |other: &Value| other["type"] == entry["type"];
            match all.iter_mut().find(|other| is_it(other)) {
                Some(other) => apply(other, last.and_then(|last| last.as_array()?.iter().find(|it| is_it(it))), entry),
                None => all.push(entry.clone()),
            }
        }
        *live = all.into();
    } else if let Value::Object(fields) = sent {
        for gone in last.and_then(Value::as_object).into_iter().flatten().filter(|(key, _)| !fields.contains_key(*key))
        {
            json_patch::merge(live, &json!({gone.0: null}));
        }
        fields.iter().for_each(|(key, field)| apply(&mut live[key], last.and_then(|last| last.get(key)), field));
    } else {
        *live = sent.clone();
    }
}

fn run(habits: Habits, edits: &[Edit], is_guarded: bool) -> Option<Vec<Rest>> {
    let mut write = Write::new(Value::Null, Value::Null);
    write.stored["metadata"]["generation"] = 0.into();
    let mut stored = Stored { write, memory: is_guarded.then(Memory::default), last_applied: HashMap::new() };
    match pin!(controller::run(habits, edits, &mut stored, is_guarded)).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(rests) => rests,
        Poll::Pending => unreachable!("nothing here waits"),
    }
}

#[test]
fn a_controller_that_comes_to_rest_without_the_guard_ends_the_same_with_it() {
    let (all, resting) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let generate = |dice: &mut super::generate::Dice| Habits::generate(|sides| dice.below(sides));
    for_all(
        generate,
        |case| format!("{case:?}"),
        |(habits, edits)| {
            all.set(all.get() + 1);
            if let Some(unguarded) = run(habits, &edits, false) {
                resting.set(resting.get() + 1);
                controller::check_rests(&unguarded, run(habits, &edits, true).as_deref());
            }
        },
    );
    assert!(resting.get() * 2 > all.get(), "only {} of {} controllers rest", resting.get(), all.get());
}

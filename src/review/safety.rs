//! Promise: a patch always applies, and never gets a write refused.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use serde_json::Value;

use crate::rules::{Context, Edit, Facts, Operation};
use crate::schema::{Fit, Schema, Shape};
use crate::status::{Location, Step};

/// Which edits an attempt may make.
pub(super) struct Gate {
    stage: Stage,
    /// Scopes in which an earlier attempt left something that the API server might refuse.
    barred: BTreeSet<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// Doubtful edits too, in case the result is the stored status.
    Hopeful,
    /// Of the doubtful ones, only those that put a stored value back.
    ChurnInDoubt,
    /// Only edits that are sure to fit.
    Certain,
    /// The same again, without the scopes that failed.
    LastTry,
    Closed,
}

/// The edits that an attempt made.
#[derive(Default)]
pub(super) struct Trail {
    /// Each changed scope, and whether a change was in a list within that list.
    scopes: BTreeMap<Location, bool>,
    in_doubt: bool,
    /// Repairs of churn usually leave the stored status, and then need no check. So theirs waits until the end.
    unchecked: Vec<Operation>,
}

impl Trail {
    fn note(&mut self, operations: &[Operation], fit: Fit) {
        self.in_doubt |= fit != Fit::Stored;
        for (scope, is_nested) in operations.iter().filter_map(Operation::location).map(scope) {
            *self.scopes.entry(scope).or_default() |= is_nested;
        }
    }
}

/// Why a repaired status cannot be sent: the scopes at fault, if it lies with any.
#[derive(Default)]
pub(super) struct Risk(Vec<Location>);

impl Gate {
    pub(super) fn open() -> Self {
        Self { stage: Stage::Hopeful, barred: BTreeSet::new() }
    }

    pub(super) fn closed() -> Self {
        Self { stage: Stage::Closed, ..Self::open() }
    }

    pub(super) fn narrow(&mut self, risk: Risk) {
        self.barred.extend(risk.0);
        self.stage = match self.stage {
            Stage::Hopeful => Stage::ChurnInDoubt,
            Stage::ChurnInDoubt => Stage::Certain,
            Stage::Certain => Stage::LastTry,
            Stage::LastTry | Stage::Closed => Stage::Closed,
        };
    }

    /// Whether `edit` may be made to the context's status. If so, it is noted in `trail`.
    pub(super) fn admit(&self, edit: &Edit, is_churn: bool, context: &Context<'_>, trail: &mut Trail) -> bool {
        let status = context.status();
        let locations = || edit.0.iter().filter_map(Operation::location);
        if self.stage == Stage::Closed || !locations().all(|it| !it.below_status().is_empty() && it.is_settable(status))
        {
            return false;
        }
        if is_churn && self.stage <= Stage::ChurnInDoubt {
            trail.unchecked.extend_from_slice(&edit.0);
            return true;
        }
        let fit = worst_fit(&edit.0, status, context.facts);
        let is_barred = || !self.barred.is_empty() && locations().any(|it| self.barred.contains(&scope(it).0));
        let is_admitted = (fit == Fit::Unsure && self.stage == Stage::Hopeful) || (fit == Fit::Stored && !is_barred());
        if is_admitted {
            trail.note(&edit.0, fit);
        }
        is_admitted
    }
}

fn worst_fit(operations: &[Operation], status: &Value, facts: Facts<'_>) -> Fit {
    let worst = |operation| {
        let others = facts.other_schemas.iter().map(|schema| validity(operation, status, *schema));
        others.fold(fit(operation, status, facts.schema), Fit::max)
    };
    operations.iter().map(worst).max().unwrap_or(Fit::Stored)
}

/// Like [`fit`], for a schema on its way out: that it would prune a value is no reason to withhold it.
fn validity(operation: &Operation, status: &Value, schema: Schema<'_>) -> Fit {
    match (fit(operation, status, schema), operation) {
        (Fit::Pruned, Operation::Set(location, value)) => schema.at(location).request.validity(value),
        (fit, _) => fit,
    }
}

/// How one change would fare by itself.
fn fit(operation: &Operation, status: &Value, schema: Schema<'_>) -> Fit {
    let Some(location) = operation.location() else { return Fit::Stored };
    let Some((last, parents)) = location.below_status().split_last() else { return Fit::Refused };
    let parent = || schema.request.at(parents);
    match (operation, last) {
        (Operation::Set(..), Step::Index(index)) if parent().max_size().is_some_and(|max| *index >= max) => {
            Fit::Refused
        }
        // The API server would store it, but a typed client that wrote a boolean could not read a string back.
        (Operation::Set(_, value), _)
            if changes_type(location.get(status), value) && schema.at(location).request.is_untyped() =>
        {
            Fit::Unsure
        }
        (Operation::Set(_, value), _) => schema.at(location).fit(value),
        (Operation::Remove(_), Step::Key(field)) if parent().requires(field) => Fit::Refused,
        _ if schema.request.at(location.below_status()).is_opaque() => Fit::Unsure,
        _ => Fit::Stored,
    }
}

fn changes_type(current: Option<&Value>, next: &Value) -> bool {
    current.is_some_and(|current| !current.is_null() && discriminant(current) != discriminant(next))
}

/// What the API server validates afresh after a change at `location`: the outermost list around it, if there is one.
fn scope(location: &Location) -> (Location, bool) {
    let is_index = |step: &&Step| matches!(step, Step::Index(_));
    let steps = location.0.iter().take_while(|step| !is_index(step)).cloned().collect();
    (Location(steps), location.0.iter().filter(is_index).count() > 1)
}

/// `None` if the API server would store `repaired` whenever it would store the written status.
pub(super) fn risk(facts: Facts<'_>, repaired: &Value, mut trail: Trail) -> Option<Risk> {
    let unchecked = std::mem::take(&mut trail.unchecked);
    trail.note(&unchecked, worst_fit(&unchecked, repaired, facts));
    let at_fault = trail.scopes.iter().filter(|(scope, is_nested)| {
        let mut schemas = [&facts.schema].into_iter().chain(facts.other_schemas);
        !schemas.all(|&schema| is_sound(Facts { schema, ..facts }, repaired, scope, **is_nested))
    });
    let at_fault: Vec<_> = at_fault.map(|(scope, _)| scope.clone()).collect();
    (trail.in_doubt || !at_fault.is_empty()).then_some(Risk(at_fault))
}

/// The API server forgives invalid values that a write leaves unchanged ("ratcheting"), and a change of ours ends that
/// for every object above it and for the whole of its list.
fn is_sound(facts: Facts<'_>, repaired: &Value, scope: &Location, is_nested: bool) -> bool {
    let mut shape = facts.schema.request;
    let mut value = Some(repaired);
    for step in scope.below_status() {
        let Step::Key(field) = step else { return false };
        if value.is_some_and(|parent| shape.fit_outside(parent) == Fit::Refused) {
            return false;
        }
        (shape, value) = (shape.field(field), value.and_then(|parent| parent.get(field)));
    }
    let stored = scope.get(facts.stored);
    value.is_none_or(|value| {
        Some(value) == stored || is_valid(shape, value, is_nested, scope.get(facts.written) == stored)
    })
}

fn is_valid(shape: Shape<'_>, value: &Value, is_nested: bool, was_unchanged: bool) -> bool {
    match shape.validity(value) {
        Fit::Stored | Fit::Pruned => true,
        // A keyword that we do not evaluate is beside our change. It must not be one that ratcheting has excused:
        // a keyed list's entries ratchet field by field, and an atomic list only while all of it is unchanged.
        Fit::Unsure if shape.is_keyed() => !is_nested,
        Fit::Unsure => !was_unchanged,
        Fit::Refused => false,
    }
}

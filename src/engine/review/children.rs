//! The children of runs, for the commands that have objects at hand and need not read each one.

use std::collections::HashMap;

use serde_json::json;

use super::{Outcome, Purpose, Review};
use crate::engine::rule::run::ChildReference;
use crate::model::json::bounded;
use crate::model::status::{Object, ObjectRef};

/// Objects that have an owner, each cut down to its owners and conditions. As text, that takes little memory.
#[derive(Default)]
pub(crate) struct KnownChildren(HashMap<ObjectRef, Box<str>>);

impl KnownChildren {
    pub(crate) fn add(&mut self, object: &Object<'_>) {
        if let Some(owners) = object.owner_references() {
            let status = json!({"conditions": object.status().map(|status| &status["conditions"])});
            let child = json!({"metadata": {"ownerReferences": owners}, "status": status});
            self.0.insert(ObjectRef::of(object), child.to_string().into());
        }
    }

    /// Runs the review with those of its children that are known.
    pub(crate) fn run(&self, review: &mut Review<'_>, purpose: Purpose) -> Outcome {
        let namespace = &review.stored.namespace;
        let known = |it: ChildReference| {
            let key = ObjectRef { namespace: namespace.to_string(), name: it.name, group: it.group, kind: it.kind };
            bounded::parse(self.0.get(&key)?)
        };
        review.children = review.children_needed(purpose).into_iter().filter_map(known).collect();
        review.run(purpose)
    }
}

//! The CRDs that the guard knows, by group and kind.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use crate::schema::Definition;

type ByGroupAndKind = HashMap<String, HashMap<String, Arc<Definition>>>;

#[derive(Default)]
pub(super) struct Definitions(RwLock<ByGroupAndKind>);

impl Definitions {
    pub(super) fn get(&self, group: &str, kind: &str) -> Option<Arc<Definition>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(group)?.get(kind).cloned()
    }

    pub(super) fn insert(&self, definition: Definition) {
        self.change(|known| insert(known, definition));
    }

    pub(super) fn remove(&self, group: &str, kind: &str) {
        self.change(|known| {
            if known.get_mut(group).is_some_and(|kinds| kinds.remove(kind).is_some() && kinds.is_empty()) {
                known.remove(group);
            }
        });
    }

    pub(super) fn replace(&self, definitions: Vec<Definition>) {
        let mut fresh = ByGroupAndKind::new();
        for definition in definitions {
            insert(&mut fresh, definition);
        }
        // The old ones are dropped after the lock is released.
        self.change(|known| std::mem::swap(known, &mut fresh));
    }

    fn change(&self, change: impl FnOnce(&mut ByGroupAndKind)) {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner));
    }
}

fn insert(known: &mut ByGroupAndKind, definition: Definition) {
    known.entry(definition.group.clone()).or_default().insert(definition.kind.clone(), Arc::new(definition));
}

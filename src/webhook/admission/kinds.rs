//! The policy and the CRD of a kind, at a cost that does not grow with their number.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use quick_cache::sync::Cache;

use crate::policy::{Policy, PolicySet, Settings, StatusPolicy, Target};
use crate::schema::Definition;

const CACHED_POLICIES: usize = 2048;
/// Longer than any real group, version, kind and namespace together.
const MAX_CACHE_KEY_BYTES: usize = 512;

/// One generation of policies, with the merges made from it.
pub(super) struct Policies {
    set: PolicySet,
    by_namespace: bool,
    merged: Cache<String, Arc<Policy>>,
}

impl Policies {
    pub(super) fn new(settings: Settings, policies: Vec<StatusPolicy>) -> Self {
        let set = PolicySet::new(settings, policies);
        Self { by_namespace: set.tells_namespaces_apart(), set, merged: Cache::new(CACHED_POLICIES) }
    }

    pub(super) fn get(&self, target: &Target<'_>) -> Arc<Policy> {
        let namespace = if self.by_namespace { target.namespace } else { "" };
        let key = [target.group, target.version, target.kind, namespace].join("\n");
        self.merged.get(&key).unwrap_or_else(|| {
            let policy = Arc::new(self.set.resolve(target));
            if key.len() <= MAX_CACHE_KEY_BYTES {
                self.merged.insert(key, Arc::clone(&policy));
            }
            policy
        })
    }
}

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

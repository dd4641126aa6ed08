//! A bounded map that tenants share fairly.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// A namespace, or the kind of a cluster-scoped object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tenant(u64);

impl Tenant {
    pub(crate) fn of(namespace: &str, group: &str, kind: &str) -> Self {
        Self(digest(if namespace.is_empty() { (group, kind) } else { ("", namespace) }))
    }
}

/// An entry's tenant, and a digest that tells it from the tenant's other entries.
pub(crate) type Key = (Tenant, u64);

/// Called with a map's name each time that it has no room for an entry.
pub(crate) type OnFull = Arc<dyn Fn(&'static str) + Send + Sync>;

/// When it is full, the tenant with the most entries gives one up. So a flood costs only the tenant that makes it.
///
/// That tenant's own new keys are refused. If they evicted its old ones, each would be forgotten before it is needed.
pub(crate) struct QuotaMap<T> {
    name: &'static str,
    capacity: usize,
    on_full: OnFull,
    len: usize,
    tenants: BTreeMap<Tenant, BTreeMap<u64, T>>,
    /// Finds the largest tenant without a search, which a full map would need for every new key.
    sizes: BTreeSet<(usize, Tenant)>,
}

impl<T> QuotaMap<T> {
    pub(crate) fn new(name: &'static str, capacity: usize, on_full: &OnFull) -> Self {
        Self { name, capacity, on_full: Arc::clone(on_full), len: 0, tenants: BTreeMap::new(), sizes: BTreeSet::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn get_mut(&mut self, (tenant, key): Key) -> Option<&mut T> {
        self.tenants.get_mut(&tenant)?.get_mut(&key)
    }

    /// Gives the value back if there is no room for it.
    pub(crate) fn insert(&mut self, (tenant, key): Key, value: T) -> Result<(), T> {
        if let Some(known) = self.get_mut((tenant, key)) {
            *known = value;
            return Ok(());
        }
        if self.len >= self.capacity {
            (self.on_full)(self.name);
            let share = self.tenants.get(&tenant).map_or(0, BTreeMap::len) + 1;
            let Some(&(_, largest)) = self.sizes.last().filter(|(size, _)| *size > share) else { return Err(value) };
            self.resize(largest, BTreeMap::pop_first);
        }
        self.resize(tenant, |entries| entries.insert(key, value));
        Ok(())
    }

    pub(crate) fn remove(&mut self, (tenant, key): Key) -> Option<T> {
        self.resize(tenant, |entries| entries.remove(&key))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for tenant in self.tenants.keys().copied().collect::<Vec<_>>() {
            self.resize(tenant, |entries| entries.retain(|_, value| keep(value)));
        }
    }

    /// Changes a tenant's entries, and keeps the counts true.
    fn resize<R>(&mut self, tenant: Tenant, change: impl FnOnce(&mut BTreeMap<u64, T>) -> R) -> R {
        let entries = self.tenants.entry(tenant).or_default();
        let (before, result, after) = (entries.len(), change(entries), entries.len());
        self.len = self.len - before + after;
        if after != before {
            self.sizes.remove(&(before, tenant));
            self.sizes.extend((after > 0).then_some((after, tenant)));
        }
        if after == 0 {
            self.tenants.remove(&tenant);
        }
        result
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut T)> {
        self.tenants.iter_mut().flat_map(|(tenant, entries)| entries.iter_mut().map(|(key, it)| ((*tenant, *key), it)))
    }
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn a_flood_keeps_its_first_entries_and_leaves_another_tenant_its_share() {
        static OVERFLOWS: AtomicUsize = AtomicUsize::new(0);
        let on_full: OnFull = Arc::new(|_| _ = OVERFLOWS.fetch_add(1, Ordering::Relaxed));
        let mut map = QuotaMap::new("test", 100, &on_full);
        let mut fill = |namespace, count| {
            (0..count).filter(|key| map.insert((Tenant::of(namespace, "", ""), *key), ()).is_ok()).count()
        };
        assert_eq!([fill("flood", 150), fill("other", 10), fill("flood", 150), fill("other", 80)], [100, 10, 90, 50]);
        assert_eq!((map.len(), map.iter_mut().count(), OVERFLOWS.load(Ordering::Relaxed)), (100, 100, 190));
    }

    #[test]
    fn the_tenant_that_is_largest_now_makes_room() {
        let mut map = QuotaMap::new("test", 6, &(Arc::new(|_| ()) as OnFull));
        let insert = |map: &mut QuotaMap<u64>, tenant, keys: std::ops::Range<u64>| {
            keys.for_each(|key| map.insert((Tenant(tenant), key), key).unwrap());
        };
        insert(&mut map, 1, 0..6);
        assert_eq!([map.remove((Tenant(1), 5)), map.remove((Tenant(9), 5))], [Some(5), None]);
        map.retain(|value| *value < 2);
        insert(&mut map, 2, 0..4);
        insert(&mut map, 3, 0..1);
        let left: Vec<_> = map.iter_mut().map(|((tenant, key), _)| (tenant.0, key)).collect();
        assert_eq!(left, [(1, 0), (1, 1), (2, 1), (2, 2), (2, 3), (3, 0)]);
        map.retain(|_| false);
        assert_eq!((map.len(), map.tenants.len(), map.sizes.len()), (0, 0, 0));
    }
}

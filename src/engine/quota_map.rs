//! A bounded map that tenants share fairly.

use std::collections::BTreeMap;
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
}

impl<T> QuotaMap<T> {
    pub(crate) fn new(name: &'static str, capacity: usize, on_full: &OnFull) -> Self {
        Self { name, capacity, on_full: Arc::clone(on_full), len: 0, tenants: BTreeMap::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn get_mut(&mut self, (tenant, key): Key) -> Option<&mut T> {
        self.tenants.get_mut(&tenant)?.get_mut(&key)
    }

    /// Gives the value back if there is no room for it.
    pub(crate) fn insert(&mut self, (tenant, key): Key, value: T) -> Result<(), T> {
        let own = self.tenants.get(&tenant);
        if self.len >= self.capacity && own.is_none_or(|own| !own.contains_key(&key)) {
            (self.on_full)(self.name);
            let share = own.map_or(0, BTreeMap::len) + 1;
            let largest = self.tenants.values_mut().max_by_key(|it| it.len()).filter(|it| it.len() > share);
            let Some(largest) = largest else { return Err(value) };
            largest.pop_first();
            self.len -= 1;
        }
        self.len += usize::from(self.tenants.entry(tenant).or_default().insert(key, value).is_none());
        Ok(())
    }

    pub(crate) fn remove(&mut self, (tenant, key): Key) -> Option<T> {
        self.tenants.get_mut(&tenant)?.remove(&key).inspect(|_| self.len -= 1)
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.tenants.retain(|_, entries| {
            entries.retain(|_, value| keep(value));
            !entries.is_empty()
        });
        self.len = self.tenants.values().map(BTreeMap::len).sum();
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
}

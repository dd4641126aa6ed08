//! Asks the API server which revision of a CRD it has.

use kube::api::{ListParams, ObjectMeta};
use kube::{Api, Client};
use tokio::sync::Semaphore;

use super::connect::describe;
use super::definitions::Crd;
use crate::schema::Definition;

/// Across all reviews, so that a burst of repairs does not flood the API server.
const MAX_READS_IN_FLIGHT: usize = 32;

/// One state of a CRD's `spec`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Revision {
    pub(crate) uid: String,
    pub(crate) generation: i64,
}

impl Revision {
    pub(super) fn of(metadata: &ObjectMeta) -> Option<Self> {
        Some(Self { uid: metadata.uid.clone()?, generation: metadata.generation? })
    }

    /// How many changes lead from `earlier` to this one; `None` if the CRD was deleted in between.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Option<i64> {
        (self.uid == earlier.uid).then(|| self.generation.saturating_sub(earlier.generation))
    }
}

pub(crate) struct Reader {
    api: Api<Crd>,
    reads: Semaphore,
}

impl Reader {
    pub(crate) fn new(client: Client) -> Self {
        Self { api: Api::all(client), reads: Semaphore::new(MAX_READS_IN_FLIGHT) }
    }

    /// `None` if the CRD is gone.
    ///
    /// The answer comes from the API server's watch cache. That costs etcd nothing, and it is where the API server
    /// gets its own schemas from, so it is never older than they are.
    pub(crate) async fn read(&self, definition: &Definition) -> Result<Option<Revision>, String> {
        let name = format!("metadata.name={}.{}", definition.plural, definition.group);
        let _permit = self.reads.acquire().await;
        let found = self.api.list_metadata(&ListParams::default().fields(&name).match_any()).await;
        Ok(found.map_err(|error| describe(&error))?.items.first().and_then(|crd| Revision::of(&crd.metadata)))
    }
}

//! Reads one CRD live, or only which revision it is at.

use anyhow::Result;
use kube::api::{ListParams, ObjectMeta};
use kube::{Api, Client};
use tokio::sync::Semaphore;

use super::definitions::Crd;
use super::request::send;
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

    /// Whether this is `other`, or comes after it.
    pub(crate) fn has_reached(&self, other: &Self) -> bool {
        self.uid == other.uid && self.generation >= other.generation
    }
}

pub(crate) struct Reader {
    api: Api<Crd>,
    reads: Semaphore,
}

/// The answers come from the API server's watch cache. That costs etcd nothing, and it is where the API server gets
/// its own schemas from, so it is never older than they are. Each is `None` if the CRD is gone.
impl Reader {
    pub(crate) fn new(client: Client) -> Self {
        Self { api: Api::all(client), reads: Semaphore::new(MAX_READS_IN_FLIGHT) }
    }

    pub(crate) async fn revision(&self, known: &Definition) -> Result<Option<Revision>> {
        let _permit = self.reads.acquire().await;
        let found = send(self.api.list_metadata(&only(known))).await?;
        Ok(found.items.first().and_then(|crd| Revision::of(&crd.metadata)))
    }

    pub(crate) async fn definition(&self, known: &Definition) -> Result<Option<(Definition, Revision)>> {
        let found = send(self.api.list(&only(known))).await?;
        Ok(found.items.into_iter().next().and_then(|crd| crd.definition.zip(Revision::of(&crd.metadata))))
    }
}

/// A list, since the guard has that right already.
fn only(crd: &Definition) -> ListParams {
    ListParams::default().fields(&format!("metadata.name={}.{}", crd.plural, crd.group)).match_any()
}

//! Keeps a `StatusReport` of each kind in the cluster.

mod publisher;
mod resource;

pub(crate) use self::publisher::Publisher;
pub(crate) use self::resource::StatusReport;

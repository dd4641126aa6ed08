//! What the guard reads from and writes to the API server.

pub(crate) mod backfill;
pub(crate) mod ca_secret;
pub(crate) mod children;
pub(crate) mod connect;
pub(crate) mod definitions;
mod follow;
pub(crate) mod policies;
pub(crate) mod probe;
pub(crate) mod registration;
pub(crate) mod request;
pub(crate) mod revisions;

/// The API group of the guard's own resources.
pub(crate) const OWN_GROUP: &str = "status-guard.dev";

//! What the guard reads from and writes to the API server.

pub(crate) mod backfill;
pub(crate) mod ca_secret;
pub(crate) mod children;
pub(crate) mod connect;
pub(crate) mod crds;
pub(crate) mod doctor;
pub(crate) mod events;
pub(crate) mod follow;
pub(crate) mod freshness;
pub(crate) mod installed;
pub(crate) mod kinds;
pub(crate) mod pages;
pub(crate) mod policies;
pub(crate) mod probe;
pub(crate) mod raw;
pub(crate) mod registration;
pub(crate) mod reports;
pub(crate) mod request;

/// The API group of the guard's own resources.
pub(crate) const OWN_GROUP: &str = "status-guard.dev";

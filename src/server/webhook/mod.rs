//! The HTTPS edge.

mod activity;
pub(crate) mod admission;
mod body;
mod connections;
mod metrics;
pub(crate) mod monitoring;
pub(crate) mod recorder;
pub(crate) mod retries;
pub(crate) mod server;
pub(crate) mod totals;

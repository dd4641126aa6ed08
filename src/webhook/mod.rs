//! The HTTPS edge.

mod activity;
pub(crate) mod admission;
mod body;
mod connections;
mod endpoint;
pub(crate) mod health;
mod metrics;
pub(crate) mod monitoring;
pub(crate) mod recorder;
pub(crate) mod server;

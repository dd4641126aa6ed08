//! Keeps the `status` of Kubernetes custom resources trustworthy.

#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::panic))]

mod document;
mod policy;
mod schema;
mod status;
mod text;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod cluster;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod tls;
#[cfg(feature = "cli")]
mod webhook;

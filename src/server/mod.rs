//! The parts of the webhook's process. `commands::serve` puts them together.

pub(crate) mod children;
pub(crate) mod controllers;
pub(crate) mod metrics;
pub(crate) mod readiness;
pub(crate) mod tls;
pub(crate) mod webhook;

//! Keeps the `status` of Kubernetes custom resources trustworthy.
//!
//! This is the core of the status-guard admission webhook. Use it to hold a reconciler to the same rules in a unit
//! test, or to serve the webhook with a [`Rule`] of your own. With `default-features = false` it needs neither tokio
//! nor kube.
//!
//! ```
//! use serde_json::json;
//! use status_guard::Guard;
//!
//! let stored = json!({
//!     "apiVersion": "example.com/v1",
//!     "kind": "Widget",
//!     "metadata": {"name": "sample", "generation": 2},
//!     "status": {
//!         "observedGeneration": 1,
//!         "conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1}],
//!     },
//! });
//! // The reconciler raised the generation and returned early.
//! let mut written = stored.clone();
//! written["status"]["observedGeneration"] = json!(2);
//!
//! let outcome = Guard::new().review(&stored, &written, std::time::SystemTime::now())?;
//! assert_eq!(outcome.denial().map(|finding| finding.rule()), Some("stale-condition"));
//! # Ok::<(), status_guard::Error>(())
//! ```

#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::panic))]
// The core has crate-private items that only the edges call.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The core: no I/O, clock or async. ARCHITECTURE.md gives the order in which modules may use each other.
mod document;
mod guard;
mod health;
mod json;
mod memory;
mod policy;
mod review;
mod rule;
mod rules;
mod schema;
mod status;
mod text;
mod waits;
mod widen;

// The edges.
#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod cluster;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod findings;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod readiness;
#[cfg(feature = "cli")]
mod serve;
#[cfg(feature = "cli")]
mod suggest;
#[cfg(feature = "cli")]
mod tls;
#[cfg(feature = "cli")]
mod webhook;

#[cfg(any(fuzzing, test))]
pub mod fuzzing;
#[cfg(test)]
mod generated;

pub use guard::{Error, Guard};
pub use policy::{Action, Mode, RuleInfo};
pub use review::{Finding, Outcome};
pub use rule::{Condition, Context, Edit, Fault, Phase, Rule};
pub use rules::RuleSet;
pub use status::ConditionStatus;

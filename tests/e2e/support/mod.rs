//! A control plane and a guard for each test.
//!
//! ```ignore
//! let plane = ControlPlane::start().await;
//! plane.apply_crd(&open_crd("example.test", "Widget")).await;
//! let guard = Guard::registered(&plane, &["--mode", "enforce"]).await;
//! plane.kubectl(&["get", "widgets"]).await.success();
//! ```

#![allow(dead_code, unused_imports, reason = "the tests in tests/serve use the rest")]

mod balancer;
pub mod certificates;
mod command;
mod guard;
pub mod https;
pub mod mount;
mod objects;
mod plane;
mod pool;
mod ports;
mod process;
mod registered;
mod servers;
mod wait;

pub use balancer::Balancer;
pub use command::{Output, run, tool};
pub use guard::{Guard, Metrics, status_guard};
pub use objects::{crd_with_status, documented, open_crd};
pub use plane::ControlPlane;
pub use ports::free_port;
pub use process::Process;
pub use wait::{eventually, until};

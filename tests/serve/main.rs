//! The real binary over TLS, with no cluster.

#![cfg(feature = "cli")]

mod answers;
mod bad_input;
mod certificates;
mod lifecycle;
mod log;
mod overload;
mod policies;
mod record;
mod reviews;

#[allow(dead_code, reason = "shared with the end-to-end tests, which use the rest")]
#[path = "../e2e/support"]
mod support {
    pub mod certificates;
    pub mod command;
    pub mod guard;
    pub mod https;
    pub mod mount;
    pub mod objects;
    pub mod process;
    pub mod wait;
}

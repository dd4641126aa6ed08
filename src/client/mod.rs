//! Talks to an API server.

pub(crate) mod connect;
pub(crate) mod kinds;
pub(crate) mod pages;
pub(crate) mod raw;
pub(crate) mod request;
pub(crate) mod watch;

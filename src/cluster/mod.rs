//! What the guard reads from and writes to the API server.

pub(crate) mod children;
pub(crate) mod connect;

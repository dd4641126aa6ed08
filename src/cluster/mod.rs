//! What the guard reads from and writes to the API server.

pub(crate) mod connect;

//! The HTTPS edge.

pub(crate) mod admission;

//! The HTTPS edge.

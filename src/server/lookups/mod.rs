//! What a review reads from the API server while the write waits.

pub(crate) mod children;
pub(crate) mod freshness;

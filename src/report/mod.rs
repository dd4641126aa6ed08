//! Totals findings, and prints them.

pub(crate) mod findings;
pub(crate) mod output;

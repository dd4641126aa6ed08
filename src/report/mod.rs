//! Tallies of what the webhook has found.

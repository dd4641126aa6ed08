//! What rules are made of, and what several of them share.

pub(super) mod condition;
pub(super) mod context;
pub(super) mod derived;
pub(super) mod edit;
pub(super) mod fault;
mod pairing;
pub(super) mod run;
pub(super) mod set;
pub(super) mod stamps;
pub(super) mod sweep;
pub(super) mod wording;

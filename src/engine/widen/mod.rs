//! Makes a CRD able to hold what a policy derives, tells when it is not, and takes all of that back.

mod lapse;
mod room;
mod schema;
mod title;
mod undo;

pub(crate) use lapse::{lapse_of_kind, lapse_of_policy};
pub(crate) use schema::{Widening, widen};
pub(crate) use undo::{Usage, has_traces, restore, without_derived};

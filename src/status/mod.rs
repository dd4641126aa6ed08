//! Reads objects, conditions and generations from loose JSON.
//!
//! Typed Kubernetes conditions refuse exactly the input that needs repair, so nothing here assumes a shape.

pub(crate) mod bounded;
mod entry;
pub(crate) mod field_set;
mod location;
mod object;
mod path;
mod polarity;
pub(crate) mod raw;
mod skip;
pub(crate) mod time;

pub use entry::ConditionStatus;
pub(crate) use entry::{Entry, MESSAGE, REASON, SEVERITY, STAMP, STATUS, TIME, TYPE, generation_of};
pub(crate) use location::{Location, Step};
pub(crate) use object::Object;
pub(crate) use path::{Found, Path};
pub(crate) use polarity::Polarity;

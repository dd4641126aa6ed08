//! JSON as tenants write it: a scanner that skips what is not needed, bounded parsing, and paths into values.

pub(crate) mod bounded;
pub(crate) mod field_set;
mod location;
mod path;
pub(crate) mod raw;
mod skip;

pub(crate) use location::{Location, Step, children};
pub(crate) use path::{Found, Path, Segment, find, is_type_name};

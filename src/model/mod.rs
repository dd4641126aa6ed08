//! Reads JSON, YAML, statuses and CRD schemas.

pub(crate) mod document;
pub(crate) mod json;
pub(crate) mod schema;
pub(crate) mod status;
pub(crate) mod text;

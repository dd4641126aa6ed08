//! Parses, checks, matches and merges `StatusPolicy`.

mod cache;
mod catalog;
mod effective;
mod error;
mod matching;
mod set;
mod spec;
mod structure;
mod vocabulary;

pub(crate) use cache::PolicyCache;
pub use catalog::RuleInfo;
pub(crate) use catalog::{Denial, Scope};
pub(crate) use effective::{Completion, ListPath, Policy};
pub(crate) use error::PolicyError;
pub(crate) use matching::{Target, matches_any};
pub(crate) use set::{Origin, PolicySet, Settings, StatusPolicy};
pub use spec::{Action, Mode};
pub(crate) use spec::{Spec, TimeOn, TransitionField};
pub(crate) use vocabulary::{Meaning, Vocabulary};

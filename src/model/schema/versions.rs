//! The schemas that one write must fit at once.

use serde_json::Value;

use super::{Fit, Shape};
use crate::model::json::Location;

/// One place under `status`, in the request's version and in the storage version.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema<'a> {
    /// The API server validates against this one.
    pub(crate) request: Shape<'a>,
    /// Without a conversion webhook, the storage version prunes the object too.
    pub(super) storage: Shape<'a>,
}

impl<'a> Schema<'a> {
    /// With no CRD at hand, nothing is required or limited, and any field may be added.
    pub(crate) const ASSUMED: Self = Self { request: Shape::FREE, storage: Shape::FREE };

    fn map(self, step: impl Fn(Shape<'a>) -> Shape<'a>) -> Self {
        Self { request: step(self.request), storage: step(self.storage) }
    }

    /// From `status` to `location`.
    pub(crate) fn at(self, location: &Location) -> Self {
        self.map(|shape| shape.at(location.below_status()))
    }

    pub(crate) fn field(self, name: &str) -> Self {
        self.map(|shape| shape.field(name))
    }

    pub(crate) fn entry(self) -> Self {
        self.map(Shape::entry)
    }

    /// How a value that we add would fare.
    pub(crate) fn fit(self, value: &Value) -> Fit {
        self.request.fit(value).max(self.storage.fit(value))
    }

    /// Whether `value` is neither pruned nor refused, as far as we can tell.
    pub(crate) fn may_hold(self, value: &Value) -> bool {
        self.fit(value) <= Fit::Unsure
    }

    pub(crate) fn is_pruned(self) -> bool {
        self.request.is_pruned() || self.storage.is_pruned()
    }
}

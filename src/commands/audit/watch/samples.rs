//! Some of the status writes that the guard would not save, for `suggest` to learn from.

use std::collections::{BTreeMap, HashMap};

use crate::model::status::ObjectRef;

/// So that one object's loop does not crowd out another's.
const MAX_FOR_AN_OBJECT: usize = 20;
const MAX_FOR_A_KIND: usize = 400;
const MAX_BYTES: usize = 64 << 20;

/// An object before and after a write, as JSON.
pub(crate) type WriteSample = [Box<str>; 2];

#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) by_kind: BTreeMap<ObjectRef, Vec<WriteSample>>,
    by_object: HashMap<ObjectRef, usize>,
    bytes: usize,
}

impl Samples {
    pub(super) fn offer(&mut self, object: &ObjectRef, old: &str, new: &str) {
        let of_the_kind = self.by_kind.entry(ObjectRef::kind(&object.group, &object.kind)).or_default();
        if of_the_kind.len() < MAX_FOR_A_KIND && self.bytes < MAX_BYTES {
            let count = self.by_object.entry(object.clone()).or_default();
            if *count < MAX_FOR_AN_OBJECT {
                *count += 1;
                self.bytes += old.len() + new.len();
                of_the_kind.push([old.into(), new.into()]);
            }
        }
    }
}

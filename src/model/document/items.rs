//! The objects in a file, with arrays and `kubectl get` lists opened.

use serde_json::Value;

use super::parsed::Document;
use crate::model::json::Location;

/// A document, or one item of a list that is a document.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub(crate) value: &'a Value,
    pub(crate) document: &'a Document,
    root: Location,
}

impl Item<'_> {
    pub(crate) fn line(&self) -> usize {
        self.document.line_of(&self.root)
    }

    pub(crate) fn line_of(&self, place: &Location) -> usize {
        self.document.line_of(&Location([&self.root.0[..], &place.0[..]].concat()))
    }

    /// The value under `key`, which keeps its lines.
    pub(crate) fn field(&self, key: &str) -> Self {
        Self { value: &self.value[key], document: self.document, root: self.root.clone().key(key) }
    }

    fn flatten_into(self, items: &mut Vec<Self>) {
        let is_list = self.value["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
        if let Some(entries) = self.value.as_array() {
            for (index, value) in entries.iter().enumerate() {
                Self { value, document: self.document, root: self.root.clone().index(index) }.flatten_into(items);
            }
        } else if is_list && self.value.get("items").is_some_and(|items| items.is_array() || items.is_null()) {
            self.field("items").flatten_into(items);
        } else if !self.value.is_null() {
            items.push(self);
        }
    }
}

pub(crate) fn items(documents: &[Document]) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for document in documents {
        Item { value: &document.value, document, root: Location::default() }.flatten_into(&mut items);
    }
    items
}

//! The JSON patch that `/mutate` returns.

use json_patch::jsonptr::{PointerBuf, Token};
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde::Deserialize;
use serde_json::Value;

use super::Review;
use crate::status::bounded;

/// A diff of the final status, not a log of edits, so every path in it exists in the written object.
pub(super) fn status(written: &Value, repaired: &Value) -> Vec<PatchOperation> {
    let mut operations = Vec::new();
    let mut path = vec![Token::new("status")];
    if written.is_null() {
        operations.push(add(&path, repaired.clone()));
    } else {
        diff(written, repaired, &mut path, &mut operations);
    }
    operations
}

/// `json_patch::diff` spells out the path of every value, changed or not, which took a tenth of a review's time.
fn diff<'a>(from: &'a Value, to: &'a Value, path: &mut Vec<Token<'a>>, operations: &mut Vec<PatchOperation>) {
    let mut below = |step: Token<'a>, from: Option<&'a Value>, to: Option<&'a Value>| {
        path.push(step);
        match (from, to) {
            (Some(from), Some(to)) => diff(from, to, path, operations),
            (None, Some(to)) => operations.push(add(path, to.clone())),
            (_, None) => operations.push(PatchOperation::Remove(RemoveOperation { path: pointer(path) })),
        }
        path.pop();
    };
    match (from, to) {
        (Value::Object(from), Value::Object(to)) if from.keys().eq(to.keys()) => {
            let may_differ = |from: &Value, to: &Value| from.is_object() || from.is_array() || from != to;
            for ((key, from), to) in from.iter().zip(to.values()).filter(|((_, from), to)| may_differ(from, to)) {
                below(Token::new(key.as_str()), Some(from), Some(to));
            }
        }
        (Value::Object(from), Value::Object(to)) => {
            for key in from.keys().chain(to.keys().filter(|key| !from.contains_key(*key))) {
                below(Token::new(key.as_str()), from.get(key), to.get(key));
            }
        }
        (Value::Array(from), Value::Array(to)) if from.len() <= to.len() => {
            for (index, to) in to.iter().enumerate() {
                below(index.into(), from.get(index), Some(to));
            }
        }
        _ if from == to => {}
        _ => operations.push(PatchOperation::Replace(ReplaceOperation { path: pointer(path), value: to.clone() })),
    }
}

fn pointer(path: &[Token<'_>]) -> PointerBuf {
    PointerBuf::from_tokens(path)
}

/// Puts the stored `managedFields` back after a write was repaired to nothing. The API server has already moved their
/// times, order and ownership for the write as it was sent, and would store that.
pub(super) fn managed_fields(review: &Review<'_>) -> Option<PatchOperation> {
    let (stored, _) = differing_managed_fields(review)?;
    Some(add(&["metadata", "managedFields"].map(Token::new), bounded::parse(stored)?))
}

/// What an applier owns decides what its next apply removes, so a change in that must be stored.
pub(super) fn moves_an_appliers_fields(review: &Review<'_>) -> bool {
    let Some(((stored, written), manager)) = differing_managed_fields(review).zip(review.field_manager) else {
        return false;
    };
    (applies_status(manager, stored) || applies_status(manager, written))
        && ownership(stored).zip(ownership(written)).is_none_or(|(stored, written)| stored != written)
}

fn differing_managed_fields<'a>(review: &Review<'a>) -> Option<(&'a str, &'a str)> {
    let both = review.stored.managed_fields().zip(review.written.managed_fields());
    both.filter(|(stored, written)| stored != written)
}

fn add(path: &[Token<'_>], value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path: pointer(path), value })
}

/// An entry of `managedFields` without its time.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Owner<Fields> {
    manager: String,
    operation: String,
    subresource: String,
    api_version: String,
    fields_v1: Fields,
}

fn applies_status(manager: &str, managed_fields: &str) -> bool {
    if !managed_fields.contains("\"Apply\"") {
        return false;
    }
    // If the entries cannot be read, assume the case that changes least.
    serde_json::from_str::<Vec<Owner<serde::de::IgnoredAny>>>(managed_fields).map_or(true, |owners| {
        owners.iter().any(|it| it.manager == manager && it.operation == "Apply" && it.subresource == "status")
    })
}

fn ownership(managed_fields: &str) -> Option<Vec<Owner<Value>>> {
    let mut owners: Vec<Owner<Value>> = serde_json::from_str(managed_fields).ok()?;
    owners.sort_by_cached_key(|it| [&it.manager, &it.operation, &it.subresource, &it.api_version].map(String::clone));
    Some(owners)
}

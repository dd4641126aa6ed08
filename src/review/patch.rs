//! The JSON patch that `/mutate` returns.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation};
use serde::Deserialize;
use serde_json::Value;

use super::Review;
use crate::status::bounded;

/// A diff of the final status, not a log of edits, so every path in it exists in the written object.
pub(super) fn status(written: &Value, repaired: &Value) -> Vec<PatchOperation> {
    if written.is_null() {
        return vec![add(["status"], repaired.clone())];
    }
    let mut operations = json_patch::diff(written, repaired).0;
    for operation in &mut operations {
        match operation {
            PatchOperation::Add(it) => it.path.push_front("status"),
            PatchOperation::Remove(it) => it.path.push_front("status"),
            PatchOperation::Replace(it) => it.path.push_front("status"),
            PatchOperation::Move(_) | PatchOperation::Copy(_) | PatchOperation::Test(_) => {
                return vec![add(["status"], repaired.clone())];
            }
        }
    }
    operations
}

/// Puts the stored `managedFields` back after a write was repaired to nothing. The API server has already moved their
/// times, order and ownership for the write as it was sent, and would store that.
pub(super) fn managed_fields(review: &Review<'_>) -> Option<PatchOperation> {
    let (stored, _) = differing_managed_fields(review)?;
    Some(add(["metadata", "managedFields"], bounded::parse(stored)?))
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

fn add<const N: usize>(path: [&str; N], value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path: PointerBuf::from_tokens(path), value })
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

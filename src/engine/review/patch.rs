//! The JSON patch that `/mutate` returns.

use json_patch::jsonptr::{PointerBuf, Token};
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::Value;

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

/// `json_patch::diff` builds the path of every value, changed or not. On `bench/review-small.json` it takes 28,000
/// instructions to our 9,000.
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

pub(super) fn managed_fields(entries: Value) -> PatchOperation {
    add(&["metadata", "managedFields"].map(Token::new), entries)
}

fn add(path: &[Token<'_>], value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path: pointer(path), value })
}

//! Each part of a schema that the guard adds or changes says so in its `title`.
//!
//! That record needs no running guard, and goes away with the change when the vendor's CRD is applied again.

use serde_json::{Value, json};

use crate::model::schema::WIDENED_TITLE;

const ADDED: &str = "added this";
/// Followed by the former keywords in JSON, with `null` for one that was absent.
const CHANGED: &str = "changed this from ";

fn record(schema: &Value) -> Option<&str> {
    schema["title"].as_str()?.strip_prefix(WIDENED_TITLE)
}

pub(super) fn added(mut schema: Value) -> Value {
    schema["title"] = format!("{WIDENED_TITLE}{ADDED}").into();
    schema
}

pub(super) fn is_added(schema: &Value) -> bool {
    record(schema) == Some(ADDED)
}

/// Sets a keyword, and records what it was. Each schema is changed once at most.
pub(super) fn change(schema: &mut Value, keyword: &str, value: Value) {
    if record(schema).is_none() {
        schema["title"] =
            format!("{WIDENED_TITLE}{CHANGED}{}", json!({keyword: schema[keyword], "title": schema["title"]})).into();
    }
    schema[keyword] = value;
}

/// Takes back what the titles in and under `schema` record.
pub(super) fn revert(schema: &mut Value) {
    let former = record(schema).and_then(|it| serde_json::from_str::<Value>(it.strip_prefix(CHANGED)?).ok());
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in former.iter().filter_map(Value::as_object).flatten() {
        keywords.remove(keyword);
        keywords.extend((!value.is_null()).then(|| (keyword.clone(), value.clone())));
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.retain(|_, it| !is_added(it));
        properties.values_mut().for_each(revert);
        if properties.is_empty() {
            keywords.remove("properties");
        }
    }
    keywords
        .iter_mut()
        .filter(|(key, _)| ["items", "additionalProperties"].contains(&key.as_str()))
        .for_each(|(_, it)| revert(it));
}

//! A second opinion on generated schemas that shares no code with `schema`. The real API server gives a third, in
//! the differential test.

use serde_json::Value;

/// Prunes and defaults `value` as the API server does before it calls a webhook, and after.
pub(super) fn coerce(schema: &Value, value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| coerce(&schema["items"], entry)),
        Value::Object(fields) if schema["properties"].is_object() => {
            fields.retain(|name, _| schema["properties"].get(name).is_some());
            for (name, property) in schema["properties"].as_object().unwrap() {
                if let Some(default) = property.get("default") {
                    fields.entry(name).or_insert_with(|| default.clone());
                }
                fields.get_mut(name).into_iter().for_each(|field| coerce(property, field));
            }
        }
        _ => {}
    }
}

/// Validates all but CEL rules.
pub(super) fn is_valid(schema: &Value, value: &Value) -> bool {
    let within = |limit: &str, size: usize| schema[limit].as_u64().is_none_or(|limit| size as u64 <= limit);
    let fits = match value {
        Value::Array(entries) => {
            let key = schema["x-kubernetes-list-map-keys"][0].as_str();
            let repeats = |at: usize| key.is_some_and(|key| entries[..at].iter().any(|it| it[key] == entries[at][key]));
            within("maxItems", entries.len())
                && entries.iter().enumerate().all(|(at, entry)| is_valid(&schema["items"], entry) && !repeats(at))
        }
        Value::Object(fields) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            required.all(|name| fields.contains_key(name.as_str().unwrap()))
                && fields.iter().all(|(name, field)| is_valid(&schema["properties"][name], field))
        }
        Value::String(text) => {
            let is_camel_case = text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
            within("maxLength", text.chars().count())
                && (schema["pattern"].is_null() || is_camel_case)
                && (schema["format"].is_null() || text.ends_with('Z'))
                && schema["type"] != "boolean"
        }
        Value::Bool(_) => schema["type"] != "string",
        Value::Number(_) | Value::Null => true,
    };
    fits && schema["enum"].as_array().is_none_or(|allowed| allowed.contains(value))
}

/// The values that CEL rules look at, in order.
pub(super) fn seen_by_rules<'a>(schema: &Value, value: &'a Value, seen: &mut Vec<&'a Value>) {
    if let Some(rule) = schema["x-kubernetes-validations"][0]["rule"].as_str() {
        let fields = ["type", "conditions", "projected"].into_iter();
        seen.extend(fields.filter(|name| rule.contains(&format!("self.{name}"))).filter_map(|name| value.get(name)));
        seen.extend(Some(value).filter(|it| !it.is_object()));
    }
    match value {
        Value::Array(entries) => entries.iter().for_each(|entry| seen_by_rules(&schema["items"], entry, seen)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| seen_by_rules(&schema["properties"][name], it, seen));
        }
        _ => {}
    }
}

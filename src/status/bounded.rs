//! Builds JSON values from a tenant's text, within bounds on the stack and the heap.

use serde_json::Value;

use super::raw::string_length;

const MAX_DEPTH: usize = 100;
/// A parsed object takes some 600 bytes however small its text, so a few megabytes of them would fill a pod's memory.
const MAX_OBJECTS: usize = 50_000;
const MAX_VALUES: usize = 500_000;

/// `None` if the value is past a bound, or is not JSON.
pub(crate) fn parse(text: &str) -> Option<Value> {
    // serde_json gives this key a private meaning, so such a value would not be read as it was written.
    if (text.contains('$') && text.contains("\"$serde_json::")) || !is_small_enough(text) {
        return None;
    }
    // The parser has a depth limit of its own, a little above ours.
    serde_json::from_str(text).ok().filter(|value| nests_within(value, MAX_DEPTH))
}

fn nests_within(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(entries) => levels > 0 && entries.iter().all(|entry| nests_within(entry, levels - 1)),
        Value::Object(fields) => levels > 0 && fields.values().all(|field| nests_within(field, levels - 1)),
        _ => true,
    }
}

fn is_small_enough(json: &str) -> bool {
    if json.len() <= MAX_OBJECTS {
        return true;
    }
    let (mut objects, mut values) = (0, 0);
    let mut rest = json.as_bytes();
    while let Some(&byte) = rest.first() {
        objects += usize::from(byte == b'{');
        values += usize::from(matches!(byte, b'{' | b'[' | b','));
        let length = if byte == b'"' { string_length(rest) } else { Some(1) };
        rest = length.and_then(|length| rest.get(length..)).unwrap_or_default();
    }
    objects <= MAX_OBJECTS && values <= MAX_VALUES
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_parsed(text: impl AsRef<str>) -> bool {
        parse(text.as_ref()).is_some()
    }

    #[test]
    fn depth_is_bounded() {
        let nested = |depth| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
        assert_eq!([100, 101, 50_000].map(|depth| is_parsed(nested(depth))), [true, false, false]);
    }

    #[test]
    fn objects_and_values_are_bounded() {
        let list = |entry, count| format!("[{}]", vec![entry; count].join(","));
        assert_eq!([50_000, 50_001].map(|count| is_parsed(list("{}", count))), [true, false]);
        assert_eq!([500_000, 500_001].map(|count| is_parsed(list("1", count))), [true, false]);
    }

    #[test]
    fn brackets_in_text_do_not_count() {
        assert!(is_parsed(serde_json::json!(["\\", "\"", "{[".repeat(60_000)]).to_string()));
    }
}

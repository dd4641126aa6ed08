//! Reasons that a schema takes, and users' values in our messages.

use serde_json::Value;

use crate::model::text::one_line;

pub(crate) const UNSPECIFIED: &str = "Unspecified";

/// `image pull failed` becomes `ImagePullFailed`.
pub(crate) fn camel_case(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter_map(|word| word.split_at_checked(1)).map(|(first, rest)| first.to_ascii_uppercase() + rest).collect()
}

/// The word as a reason, unless it says no more than True, False or Unknown does.
pub(crate) fn word_as_reason(word: &Value) -> Option<&str> {
    let says_nothing = |word: &str| ["", "true", "false", "unknown"].iter().any(|it| it.eq_ignore_ascii_case(word));
    word.as_str().map(str::trim).filter(|word| !says_nothing(word))
}

/// A user's value, short and on one line.
pub(crate) fn quote(value: &Value) -> String {
    match value {
        Value::String(text) => format!("\"{}\"", one_line(text, 40)),
        Value::Bool(value) => format!("the boolean {value}"),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        Value::Null | Value::Number(_) => value.to_string(),
    }
}

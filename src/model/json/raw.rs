//! Walks the outer levels of JSON text, and leaves the values that it passes as text.
//!
//! A value is checked only when it is parsed. For one that never is, closed brackets and quotes are enough.
//!
//! `serde_json`'s `RawValue` validates all that it passes. On the small and the large review in `bench/`, it takes 5 and
//! 11 times as many instructions, which is why this reader exists.

use std::borrow::Cow;

use super::skip::container_length;

#[derive(Debug, thiserror::Error)]
#[error("expected {expected} at byte {offset}")]
pub(crate) struct Malformed {
    expected: &'static str,
    offset: usize,
}

pub(crate) struct Reader<'a> {
    json: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Reads all of `json` with `read`.
    pub(crate) fn read<T>(json: &'a str, read: impl FnOnce(&mut Self) -> Result<T, Malformed>) -> Result<T, Malformed> {
        let mut reader = Self { json, rest: json };
        let value = read(&mut reader)?;
        if reader.peek().is_some() { Err(reader.expected("the end")) } else { Ok(value) }
    }

    fn expected(&self, expected: &'static str) -> Malformed {
        Malformed { expected, offset: self.json.len() - self.rest.len() }
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next()
    }

    fn take(&mut self, mark: char) -> bool {
        self.peek();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: char, expected: &'static str) -> Result<(), Malformed> {
        if self.take(mark) { Ok(()) } else { Err(self.expected(expected)) }
    }

    pub(crate) fn is_at_object(&mut self) -> bool {
        self.peek() == Some(b'{')
    }

    /// The text of the next value.
    pub(crate) fn value(&mut self) -> Result<&'a str, Malformed> {
        let first = self.peek();
        let bytes = self.rest.as_bytes();
        let length = match first {
            Some(b'{' | b'[') => container_length(bytes),
            Some(b'"') => string_length(bytes),
            _ => Some(bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count()),
        };
        let parts = length.filter(|length| *length > 0).and_then(|length| self.rest.split_at_checked(length));
        let (value, rest) = parts.ok_or_else(|| self.expected("a whole value"))?;
        self.rest = rest;
        Ok(value)
    }

    /// Reads the next object. `descend` may read a field's value itself, and then returns true; the other fields are
    /// kept as text.
    pub(crate) fn object(
        &mut self,
        mut descend: impl FnMut(&str, &mut Self) -> Result<bool, Malformed>,
    ) -> Result<Fields<'a>, Malformed> {
        self.expect('{', "an object")?;
        let mut fields = Vec::with_capacity(16);
        let mut is_closed = self.take('}');
        while !is_closed {
            let key = decode(self.value()?).ok_or_else(|| self.expected("a field's name"))?;
            self.expect(':', "a colon")?;
            if !descend(&key, self)? {
                fields.push((key, self.value()?.into()));
            }
            is_closed = self.take('}');
            if !is_closed {
                self.expect(',', "a comma or a closing brace")?;
            }
        }
        Ok(Fields(fields))
    }

    /// Reads the next object, and keeps every field as text.
    pub(crate) fn fields(&mut self) -> Result<Fields<'a>, Malformed> {
        self.object(|_, _| Ok(false))
    }
}

/// The length of the string that `json` starts with, with its quotes.
pub(crate) fn string_length(json: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += json.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
        if json.get(at) == Some(&b'"') {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// A JSON string's content, borrowed unless it has escapes.
fn decode(json: &str) -> Option<Cow<'_, str>> {
    let content = json.strip_prefix('"')?.strip_suffix('"')?;
    if content.bytes().any(|byte| byte == b'\\') { serde_json::from_str(json).ok() } else { Some(content.into()) }
}

/// An object's fields, each as JSON text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Fields<'a> {
    /// The fields of `json`; none if it is no object.
    pub(crate) fn of(json: &'a str) -> Self {
        Reader::read(json, Reader::fields).unwrap_or_default()
    }

    fn find(&self, key: &str) -> Option<&Cow<'a, str>> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, json)| json)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.find(key).map(Cow::as_ref)
    }

    /// Like [`Self::get`], for fields that still borrow their input.
    pub(crate) fn borrowed(&self, key: &str) -> Option<&'a str> {
        if let Cow::Borrowed(json) = self.find(key)? { Some(json) } else { None }
    }

    /// A string field; empty if it is absent or no string.
    pub(crate) fn text(&self, key: &str) -> Cow<'a, str> {
        self.borrowed(key).and_then(decode).unwrap_or_default()
    }

    /// The fields of the object at `key`.
    pub(crate) fn within(&self, key: &str) -> Self {
        self.borrowed(key).map(Self::of).unwrap_or_default()
    }

    pub(crate) fn into_owned(self) -> Fields<'static> {
        Fields(self.0.into_iter().map(|(key, json)| (key.into_owned().into(), json.into_owned().into())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_whatever_their_spacing_and_escapes() {
        let fields = Fields::of(" {\n \"\\u0061\" : \"x\\\\\\\"\" , \"b\":{\"c\":\"}\"},\"n\":-1.5e3,\"e\":{ } }\r\n");
        assert_eq!((fields.text("a"), fields.within("b").text("c")), (r#"x\""#.into(), "}".into()));
        assert_eq!((fields.get("n"), fields.text("n"), fields.get("e")), (Some("-1.5e3"), "".into(), Some("{ }")));
    }

    #[test]
    fn broken_text_says_what_was_expected_and_where() {
        for (json, error) in [
            ("[]", "expected an object at byte 0"),
            (r#"{"a":1,}"#, "expected a whole value at byte 7"),
            (r#"{"a" 1}"#, "expected a colon at byte 5"),
            (r"{1:1}", "expected a field's name at byte 2"),
            (r#"{"a":[{"b":"]}"#, "expected a whole value at byte 5"),
            (r#"{"a":"é\"#, "expected a whole value at byte 5"),
            (r#"{"a":1 "b":2}"#, "expected a comma or a closing brace at byte 7"),
            ("{}{}", "expected the end at byte 2"),
        ] {
            assert_eq!(Reader::read(json, Reader::fields).unwrap_err().to_string(), error, "{json}");
        }
    }
}

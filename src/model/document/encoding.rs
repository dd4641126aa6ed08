//! Bytes to text with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{SyntaxError, count_newlines};

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SyntaxError> {
    if matches!(bytes, [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..]) {
        return Err(SyntaxError::new(1, "the file is UTF-32; save it as UTF-8"));
    }
    // A manifest starts with an ASCII character, so a zero byte beside it means UTF-16 without a mark.
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let (mut text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").into();
    }
    if text.contains('\r') {
        text = text.replace('\r', "\n").into();
    }
    let line_of = |character: char| 1 + count_newlines(text.split(character).next().unwrap_or_default());
    if malformed {
        let cause = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(SyntaxError::new(line_of(char::REPLACEMENT_CHARACTER), cause));
    }
    if text.contains('\0') {
        return Err(SyntaxError::new(line_of('\0'), "a zero byte: the file is binary, or mixes encodings"));
    }
    // Files that were joined with `cat` keep their marks.
    if text.contains('\u{FEFF}') {
        text = text.trim_start_matches('\u{FEFF}').replace("\n\u{FEFF}", "\n").into();
    }
    Ok(text)
}

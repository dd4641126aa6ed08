//! Finds the ids and times that make a message new on every attempt, and writes a pattern for each.

use std::sync::LazyLock;

use regex_lite::{Match, Regex};

use crate::model::status::words;

/// A token with a digit in it, so that `request denied` is not taken for a request id.
const VALUE: &str = r"[\w.:+/-]*\d[\w.:+/-]*";
/// After one of these, even a plain number is an id or a count of tries.
const LABELS: [&str; 10] =
    ["attempt", "correlation", "id", "nonce", "request", "requestid", "retry", "trace", "traceid", "uuid"];

fn tokens(text: &str) -> Vec<Match<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.:+/-]+").expect("a valid pattern"));
    TOKEN.find_iter(text).collect()
}

/// A hexadecimal id, a UUID, a time or a duration; not a version, an address or a count.
pub(super) fn looks_generated(token: &str) -> bool {
    let token = token.trim_end_matches(['.', ':']);
    let digits = token.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = token.len() >= 8 && token.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_clock = token.matches(':').count() >= 2 && digits >= 6;
    let is_random = token.len() >= 12 && digits >= 2 && token.bytes().all(|byte| byte.is_ascii_alphanumeric());
    digits > 0 && (is_hex || is_clock || is_random || token.parse::<jiff::SignedDuration>().is_ok())
}

fn follows_a_label(tokens: &[Match<'_>], position: usize) -> bool {
    let before = position.checked_sub(1).map(|at| words::split(tokens[at].as_str()));
    before.is_some_and(|words| words.last().is_some_and(|word| LABELS.contains(&word.as_str())))
}

/// Patterns that mask all that differs between two messages. `None` if something real does.
pub(super) fn differences(old: &str, new: &str) -> Option<Vec<String>> {
    let (before, after) = (tokens(old), tokens(new));
    let differs = |at: usize| before[at].as_str() != after[at].as_str();
    let mut patterns = Vec::new();
    for position in (0..after.len()).filter(|at| before.len() == after.len() && differs(*at)) {
        let (from, to) = (before[position].as_str(), after[position].as_str());
        // In `trace-1f` and `trace-2c`, the label is part of the token.
        let shared = from.bytes().zip(to.bytes()).take_while(|(left, right)| left == right).count();
        let label = to
            .find(['-', ':', '_'])
            .filter(|end| *end < shared && to[..*end].bytes().all(|it| it.is_ascii_alphabetic()));
        let label = label.map_or(0, |end| end + 1);
        let is_labelled = follows_a_label(&after, position)
            || words::split(&to[..label]).iter().any(|it| LABELS.contains(&it.as_str()));
        let is_value = |token: &str| {
            looks_generated(&token[label..]) || (is_labelled && token.bytes().any(|it| it.is_ascii_digit()))
        };
        if !is_value(from) || !is_value(to) {
            return None;
        }
        patterns.push(pattern(new, &after, position, label));
    }
    // A date and its time give two patterns, and the longer must come first.
    patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
    patterns.dedup();
    let masked = |text: &str| {
        patterns
            .iter()
            .try_fold(text.to_owned(), |text, it| Some(Regex::new(it).ok()?.replace_all(&text, "").into_owned()))
    };
    (!patterns.is_empty() && masked(old)? == masked(new)?).then_some(patterns)
}

/// Patterns for the request ids in one message.
pub(super) fn request_ids(text: &str) -> Vec<String> {
    let all = tokens(text);
    let lowered = text.to_lowercase();
    let is_about_a_request = ["request", "trace", "correlation"].iter().any(|word| lowered.contains(word));
    let is_id = |at: &usize| is_about_a_request && follows_a_label(&all, *at) && looks_generated(all[*at].as_str());
    (0..all.len()).filter(is_id).map(|position| pattern(text, &all, position, 0)).collect()
}

/// From the last fixed word before the value, so that other numbers in the message still count.
fn pattern(text: &str, tokens: &[Match<'_>], position: usize, label: usize) -> String {
    let is_fixed = |token: &Match<'_>| !token.as_str().bytes().any(|byte| byte.is_ascii_digit());
    let first = if label > 0 { Some(position) } else { tokens[..position].iter().rposition(is_fixed) };
    let mut pattern = if first.is_some() { String::new() } else { "^".to_owned() };
    let mut literal_from = first.map_or(0, |at| tokens[at].start());
    for (at, token) in tokens.iter().enumerate().take(position + 1).skip(first.unwrap_or(0)) {
        if at == position || !is_fixed(token) {
            pattern += &regex_lite::escape(&text[literal_from..token.start() + if at == position { label } else { 0 }]);
            pattern += VALUE;
            literal_from = token.end();
        }
    }
    pattern
}

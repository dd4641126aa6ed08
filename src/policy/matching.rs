//! Which objects a policy applies to, and how narrowly.

use std::cmp::Reverse;

use super::spec::Match;
use crate::status::Object;

/// What a policy is chosen by. `namespace` is empty for a cluster-scoped object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target<'a> {
    pub(crate) group: &'a str,
    pub(crate) version: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) namespace: &'a str,
}

impl<'a> Target<'a> {
    pub(crate) fn of(object: &'a Object<'_>) -> Self {
        Self { group: object.group(), version: object.version(), kind: &object.kind, namespace: &object.namespace }
    }
}

impl Match {
    pub(super) fn fields(&self) -> [(&'static str, Option<&[String]>); 4] {
        [
            ("groups", self.groups.as_deref()),
            ("versions", self.versions.as_deref()),
            ("kinds", self.kinds.as_deref()),
            ("namespaces", self.namespaces.as_deref()),
        ]
    }

    pub(super) fn covers(&self, target: &Target<'_>) -> bool {
        let values = [target.group, target.version, target.kind, target.namespace];
        self.fields().into_iter().zip(values).all(|((_, patterns), value)| {
            patterns.is_none_or(|patterns| !value.is_empty() && matches_any(patterns, value))
        })
    }

    /// Greater is narrower: more fields, then fewer wildcards.
    pub(super) fn narrowness(&self) -> (usize, Reverse<usize>) {
        let set = self.fields().into_iter().filter_map(|(_, patterns)| patterns);
        (set.clone().count(), Reverse(set.flatten().map(|pattern| pattern.matches('*').count()).sum()))
    }
}

pub(crate) fn matches_any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}

/// `*` stands for any text, and no other character is special.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(between) = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix)) else { return false };
    middle.split('*').try_fold(between, |text, part| text.split_once(part).map(|(_, after)| after)).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, text) in [("*", ""), ("*.dev", "a.b.dev"), ("a*b*c", "abc"), ("a*b*c", "a-c-b-c"), ("a", "a")] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("*.dev", "dev"), ("ab*ba", "aba"), ("a*b*c", "ac"), ("a", "ab"), ("a?", "ab")] {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }
}

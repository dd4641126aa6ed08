//! Which fields a CEL rule reads. The rule itself is not evaluated.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

pub(super) const KEYWORD: &str = "x-kubernetes-validations";

pub(super) fn rules(schema: &Value) -> impl Iterator<Item = &str> {
    schema[KEYWORD].as_array().into_iter().flatten().map(|it| it["rule"].as_str().unwrap_or_default())
}

/// The fields that follow each `self` and `oldSelf` in `rule`: `self.a.b > 1` reads `a.b`, and all that is in it. A
/// use that cannot be followed, such as `self == oldSelf` or `self.all(…)`, reads the whole value.
pub(super) fn fields_read(rule: &str) -> Vec<Vec<&str>> {
    static USE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(?:self|oldSelf)\b((?:\.\??\w+)*)(\s*\()?").expect("a valid pattern"));
    let uses = USE.captures_iter(rule).map(|found| {
        let names = found.get(1).map_or("", |it| it.as_str());
        let mut path: Vec<_> = names.split(['.', '?']).filter(|name| !name.is_empty()).collect();
        // A name before a bracket is a method.
        path.pop_if(|_| found.get(2).is_some());
        path
    });
    uses.collect()
}

#[cfg(test)]
mod tests {
    use super::fields_read;

    #[test]
    fn a_rule_reads_what_follows_self() {
        let read = |rule| fields_read(rule).iter().map(|path| path.join(".")).collect::<Vec<_>>();
        assert_eq!(read("!has(oldSelf.?id) || self.a.b.size() > myself.c"), ["id", "a.b"]);
        assert_eq!(read("self == oldSelf"), ["", ""]);
        assert_eq!(read("self['é'] && self.all (x, x.y) && self .z"), ["", "", ""]);
    }
}

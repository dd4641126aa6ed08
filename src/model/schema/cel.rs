//! Which fields a CEL rule reads. The rule itself is not evaluated.

use serde_json::Value;

pub(super) const KEYWORD: &str = "x-kubernetes-validations";

pub(super) fn rules(schema: &Value) -> impl Iterator<Item = &str> {
    schema[KEYWORD].as_array().into_iter().flatten().map(|it| it["rule"].as_str().unwrap_or_default())
}

/// The fields that follow each `self` and `oldSelf` in `rule`: `self.a.b > 1` reads `a.b`, and all that is in it. A
/// use that cannot be followed, such as `self == oldSelf` or `self.all(…)`, reads the whole value.
pub(super) fn fields_read(rule: &str) -> Vec<Vec<&str>> {
    let is_in_a_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let name_at = |text: &'_ str| text.find(|it| !is_in_a_name(it)).unwrap_or(text.len());
    let (mut paths, mut rest) = (Vec::new(), rule);
    while let Some(start) = rest.find(is_in_a_name) {
        let (name, after) = rest[start..].split_at(name_at(&rest[start..]));
        rest = after;
        if name != "self" && name != "oldSelf" {
            continue;
        }
        let mut path = Vec::new();
        while let Some(selected) = rest.strip_prefix(".?").or_else(|| rest.strip_prefix('.')) {
            let (field, after) = selected.split_at(name_at(selected));
            if field.is_empty() || after.trim_start().starts_with('(') {
                break;
            }
            path.push(field);
            rest = after;
        }
        paths.push(path);
    }
    paths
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

//! One JSON object. Its findings are written as they come, so a large audit does not hold them.

use serde::Serialize;
use serde_json::Value;

use super::Stdout;
use crate::engine::review::Finding;
use crate::model::status::ObjectRef;
use crate::model::text::printable_json;
use crate::policy::Action;
use crate::report::findings::Source;

/// Keys that do not apply are left out.
#[derive(Serialize)]
struct FindingJson<'a> {
    rule: &'a str,
    action: Action,
    #[serde(flatten)]
    object: &'a ObjectRef,
    #[serde(skip_serializing_if = "str::is_empty")]
    writer: &'a str,
    message: &'a str,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(flatten)]
    source: &'a Source,
}

pub(super) fn finding(finding: &Finding, source: &Source, is_first: bool) -> String {
    let Finding { rule, action, object, writer, message, count, place, .. } = finding;
    let path = place.as_ref().map(ToString::to_string);
    let json = FindingJson { rule, action: *action, object, writer, message, count: *count, path, source };
    let lead = if is_first { "{\n  \"findings\": [" } else { "," };
    format!("{lead}\n    {}", printable_json(&serde_json::to_string(&json).unwrap_or_default()))
}

/// Closes the list of findings, and adds the other keys. The entries of `lists` are JSON already.
pub(super) fn end<'a>(
    out: &mut Stdout,
    has_findings: bool,
    fields: impl Iterator<Item = (&'a String, &'a Value)>,
    lists: &[(&str, Vec<String>)],
) {
    out.write(if has_findings { "\n  ]" } else { "{\n  \"findings\": []" });
    for (key, value) in fields {
        out.write(format_args!(",\n  \"{key}\": {}", printable_json(&format!("{value:#}")).replace('\n', "\n  ")));
    }
    for (key, entries) in lists {
        out.write(format_args!(",\n  \"{key}\": ["));
        for (position, entry) in entries.iter().enumerate() {
            out.write(format_args!("{}\n    {}", if position == 0 { "" } else { "," }, printable_json(entry)));
        }
        out.write(if entries.is_empty() { "]" } else { "\n  ]" });
    }
    out.write("\n}\n");
}

//! One JSON object. Its findings are written as they come, so a large audit does not hold them.

use serde::Serialize;
use serde_json::{Value, json};

use super::Stdout;
use crate::engine::review::Finding;
use crate::model::status::ObjectRef;
use crate::model::text::printable_json;
use crate::policy::Action;
use crate::report::findings::{Problem, Source};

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

/// Closes the list of findings, and adds the command's own keys and the problems, if there are any.
pub(super) fn end(out: &mut Stdout, has_findings: bool, extra: &impl Serialize, problems: [&[Problem]; 2]) {
    out.write(if has_findings { "\n  ]" } else { "{\n  \"findings\": []" });
    let [errors, skipped] = problems.map(|list| (!list.is_empty()).then_some(list));
    let problems = merged([json!({"errors": errors, "skipped": skipped})]);
    for object in [serde_json::to_string_pretty(extra).unwrap_or_default(), format!("{problems:#}")] {
        if let Some(keys) = object.strip_prefix('{').and_then(|rest| rest.strip_suffix("\n}")) {
            out.write(format_args!(",{}", printable_json(keys)));
        }
    }
    out.write("\n}\n");
}

/// One JSON object with the fields of all `parts`, except those that are null.
pub(crate) fn merged<const N: usize>(parts: [Value; N]) -> Value {
    let mut all = Value::Null;
    for part in parts {
        json_patch::merge(&mut all, &part);
    }
    all
}

//! SARIF 2.1.0, which code scanning shows on a pull request.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::engine::review::Finding;
use crate::model::status::ObjectRef;
use crate::model::text::printable;
use crate::policy::RuleInfo;
use crate::report::findings::{Problem, Source};

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub(super) struct SarifLog {
    results: Vec<Value>,
    rules: BTreeSet<String>,
}

impl SarifLog {
    pub(super) fn finding(&mut self, finding: &Finding, source: &Source, fails: bool) {
        self.rules.insert(finding.rule.to_string());
        self.results.push(json!({
            "ruleId": finding.rule,
            "level": if fails { "error" } else { "warning" },
            "message": message(&format!("{}: {}", finding.object.title(), finding.message)),
            "locations": [location(&finding.object, source)],
            "properties": {"action": finding.action, "count": finding.count, "writer": &*finding.writer},
        }));
    }

    pub(super) fn render(self, catalog: &[RuleInfo], errors: &[Problem], skipped: &[Problem]) -> Value {
        let rule = |it: &RuleInfo| {
            let (summary, page) = (Some(it.summary()).filter(|text| !text.is_empty()), it.page);
            let summary = summary.unwrap_or_else(|| it.name.to_owned());
            json!({"id": it.name, "shortDescription": {"text": summary}, "help": {"text": page, "markdown": page}})
        };
        let rules: Vec<_> = catalog.iter().filter(|it| self.rules.contains(it.name)).map(rule).collect();
        let problems = errors.iter().map(|it| ("error", it)).chain(skipped.iter().map(|it| ("note", it)));
        let notification = |(level, it): (&str, &Problem)| json!({"level": level, "message": message(&it.message), "locations": [location(&it.subject, &it.source)]});
        let notifications: Vec<_> = problems.map(notification).collect();
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "status-guard", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "invocations": [{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notifications}],
                "results": self.results,
            }],
        })
    }
}

/// In SARIF's plain text, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let unlinked = printable(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": unlinked.replace('{', "{{").replace('}', "}}")})
}

fn location(object: &ObjectRef, source: &Source) -> Value {
    let name = printable(format!("{}/{}", object.qualified_kind(), object.qualified_name()).trim_end_matches('/'));
    let mut location =
        if name.is_empty() { json!({}) } else { json!({"logicalLocations": [{"fullyQualifiedName": name}]}) };
    if let Some(path) = source.path() {
        let uri = format!(
            "{}{}",
            if path.starts_with('/') { "file://" } else { "" },
            utf8_percent_encode(path, NOT_IN_A_PATH)
        );
        location["physicalLocation"] =
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": source.line.unwrap_or(1)}});
    }
    location
}

//! A repair as a difference between two YAML texts.

use std::time::Duration;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::report::output::{FAINT, Tone, paint};

const CONTEXT_LINES: usize = 4;
/// After this, the difference is still right but no longer the shortest.
const TIMEOUT: Duration = Duration::from_secs(1);

pub(super) fn lines(before: &Value, after: &Value) -> Vec<String> {
    let yaml = |value: &Value| serde_saphyr::to_string(value).unwrap_or_else(|_| format!("{value:#}"));
    let (before, after) = (yaml(before), yaml(after));
    let diff = TextDiff::configure().timeout(TIMEOUT).diff_lines(&before, &after);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(paint(FAINT, "  ..."));
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let text = change.value().trim_end_matches('\n');
            lines.push(match change.tag() {
                ChangeTag::Equal => paint(FAINT, &format!("  {text}")),
                ChangeTag::Delete => Tone::Bad.paint(&format!("- {text}")),
                ChangeTag::Insert => Tone::Good.paint(&format!("+ {text}")),
            });
        }
    }
    lines
}

//! A suggested policy, with the evidence for each line, and its YAML.

use serde_json::{Value, json};

use crate::client::kinds::Kind;
use crate::model::status::ObjectRef;
use crate::model::text::{one_line, printable, printable_json};
use crate::policy::{API_VERSION, KIND, Origin, RuleInfo, StatusPolicy};

/// A policy takes no more patterns than this, and nobody reads more lines.
const MAX_ENTRIES: usize = 16;
const MAX_VALUE_BYTES: usize = 1024;

pub(super) struct Proposal {
    kind: ObjectRef,
    name: String,
    lines: Vec<ProposedLine>,
    remarks: Vec<String>,
}

pub(super) struct ProposedLine {
    /// Such as `volatile.fields`.
    field: String,
    value: Value,
    /// The value is one entry of a list.
    is_entry: bool,
    evidence: String,
    caution: Option<String>,
}

impl ProposedLine {
    /// Says how this line could hurt.
    pub(super) fn caution(&mut self, text: &str) {
        self.caution = Some(text.to_owned());
    }
}

impl Proposal {
    pub(super) fn new(kind: &Kind) -> Self {
        let name = format!("suggested-{}.{}", kind.resource.plural, kind.id.group);
        let name = name.chars().take(253).collect::<String>().trim_end_matches(['.', '-']).to_owned();
        Self { kind: kind.id.clone(), name, lines: Vec::new(), remarks: Vec::new() }
    }

    /// Adds an entry to a list, unless it is there already or is past what a policy takes.
    pub(super) fn entry(
        &mut self,
        field: &str,
        value: impl Into<Value>,
        evidence: String,
    ) -> Option<&mut ProposedLine> {
        let value = value.into();
        self.has_room_for(field, &value).then(|| {
            self.lines.push_mut(ProposedLine {
                field: field.to_owned(),
                value,
                is_entry: true,
                evidence,
                caution: None,
            })
        })
    }

    /// An entry, with how it could hurt.
    pub(super) fn risky_entry(&mut self, field: &str, value: impl Into<Value>, evidence: String, caution: &str) {
        if let Some(line) = self.entry(field, value, evidence) {
            line.caution(caution);
        }
    }

    fn has_room_for(&self, field: &str, value: &Value) -> bool {
        let mut entries = self.lines.iter().filter(|line| line.field == field);
        entries.clone().count() < MAX_ENTRIES
            && value.to_string().len() <= MAX_VALUE_BYTES
            && entries.all(|line| line.value != *value)
    }

    pub(super) fn set(&mut self, field: &str, value: impl Into<Value>, evidence: String) -> &mut ProposedLine {
        self.lines.push_mut(ProposedLine {
            field: field.to_owned(),
            value: value.into(),
            is_entry: false,
            evidence,
            caution: None,
        })
    }

    /// Something worth knowing that the policy does not act on.
    pub(super) fn remark(&mut self, text: String) {
        self.remarks.push(text);
    }

    /// A list replaces the one in force, and this policy replaces an earlier suggestion. Neither may lose anything.
    pub(super) fn keep(&mut self, in_force: &[Origin]) {
        if self.lines.is_empty() {
            return;
        }
        let new = std::mem::take(&mut self.lines);
        for Origin { field, value, source } in in_force.iter().filter(|it| it.field != "mode") {
            let is_proposed = new.iter().any(|line| line.field == *field);
            let is_ours = *source == format!("policy {}", self.name);
            let evidence = || {
                if source == "default" {
                    "The default.".to_owned()
                } else {
                    format!("In force now, from the {source}.")
                }
            };
            match value {
                Value::Array(entries) if is_proposed || is_ours => {
                    let line = |value: &Value| ProposedLine {
                        field: field.clone(),
                        value: value.clone(),
                        is_entry: true,
                        evidence: evidence(),
                        caution: None,
                    };
                    self.lines.extend(entries.iter().map(line));
                }
                _ if is_ours && !is_proposed => {
                    self.set(field, value.clone(), evidence());
                }
                _ => {}
            }
        }
        for line in new {
            if !line.is_entry || self.has_room_for(&line.field, &line.value) {
                self.lines.push(line);
            }
        }
    }

    /// What the text says, read back.
    pub(super) fn policy(&self, catalog: &[RuleInfo]) -> Option<StatusPolicy> {
        let documents = crate::model::document::parse(self.render()?.as_bytes()).ok()?;
        StatusPolicy::from_value(&documents.first()?.value, catalog).ok()
    }

    /// `None` if there is nothing to say.
    pub(super) fn render(&self) -> Option<String> {
        let comment = |indent: usize, text: &str| format!("{:indent$}# {}", "", one_line(text, 400));
        let mut text = vec![comment(0, &self.kind.qualified_kind())];
        text.extend(self.remarks.iter().map(|remark| comment(0, remark)));
        if self.lines.is_empty() {
            return (!self.remarks.is_empty()).then(|| format!("\n{}\n", text.join("\n")));
        }
        let scope = format!("  match: {{groups: [{}], kinds: [{}]}}", json!(self.kind.group), json!(self.kind.kind));
        text.extend([
            format!("apiVersion: {API_VERSION}\nkind: {KIND}\nmetadata:\n  name: {}\nspec:", printable(&self.name)),
            scope,
        ]);

        let mut lines: Vec<_> = self.lines.iter().collect();
        lines.sort_by_key(|line| &line.field);
        let mut open: Vec<&str> = Vec::new();
        for line in lines {
            let mut keys: Vec<_> = line.field.split('.').collect();
            let lead = if line.is_entry { "-".to_owned() } else { format!("{}:", keys.pop().unwrap_or_default()) };
            let shared = open.iter().zip(&keys).take_while(|(open, key)| open == key).count();
            text.extend(
                keys.iter().enumerate().skip(shared).map(|(depth, key)| format!("{:1$}{key}:", "", 2 * depth + 2)),
            );
            let indent = 2 * keys.len() + 2;
            text.push(comment(indent, &line.evidence));
            text.extend(line.caution.as_ref().map(|caution| comment(indent, &format!("CAUTION: {caution}"))));
            // JSON is YAML, and keeps any text from being read as something else.
            text.push(format!("{:indent$}{lead} {}", "", printable_json(&line.value.to_string())));
            open = keys;
        }
        Some(format!("---\n{}\n", text.join("\n")))
    }
}

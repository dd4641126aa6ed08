//! Judges objects as they stand, a kind at a time, and keeps only what it will print.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::children::ChildKinds;
use super::kinds::Kind;
use super::waits::Waits;
use super::{Audit, rules};
use crate::cli::inspect::judge;
use crate::report::output::{Detail, Printer, Problem, Row, Subject, Table, Tone, cell, counted};
use crate::status::Object;

pub(super) struct Survey<'a> {
    audit: &'a Audit,
    pub(super) printer: Printer,
    current: KindSurvey,
    objects: u64,
    read_kinds: usize,
    skipped: Vec<Problem>,
    waits: Vec<Waits>,
    child_kinds: ChildKinds,
}

#[derive(Default)]
struct KindSurvey {
    objects: u64,
    faulty: u64,
    has_status: bool,
    unjudged: Option<(u64, String)>,
    /// For each rule, how many findings it has, and the first of them.
    by_rule: BTreeMap<String, (usize, Vec<Row>)>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(audit: &'a Audit, printer: Printer) -> Self {
        let current = KindSurvey::default();
        Self {
            audit,
            printer,
            current,
            objects: 0,
            read_kinds: 0,
            skipped: Vec::new(),
            waits: Vec::new(),
            child_kinds: ChildKinds::default(),
        }
    }

    pub(super) async fn read_children(&mut self, json: &str) {
        let Ok(object) = serde_json::from_str::<Object<'_>>(json) else { return };
        for problem in self.child_kinds.read_for(self.audit, &object).await {
            self.printer.skipped(problem);
        }
    }

    /// `is_catching_up` says that the controller has had no time yet for the latest generation.
    pub(super) fn object(&mut self, kind: &Kind, json: &str, is_catching_up: bool) {
        let object = match serde_json::from_str::<Object<'_>>(json) {
            Ok(object) => object,
            Err(error) => return self.unjudged(|| error.to_string()),
        };
        let (subject, policy) = (Subject::of(&object), self.audit.judge.policy(&object));
        let outcome = self.audit.judge.at_rest(&object, &self.child_kinds.children);
        if let Some(reason) = &outcome.unjudged {
            self.unjudged(|| format!("{}: {}", subject.qualified_name(), reason.explanation()));
        }
        let findings = outcome.findings.iter().filter(|finding| finding.rule != rules::DEPRECATED_MODEL);
        let mut rows: Vec<_> = findings.map(|finding| judge::row(finding, &subject)).collect();
        let lag = rules::lag(kind, &object, &policy).filter(|_| !is_catching_up);
        rows.extend(lag.map(|lag| rules::generation_behind(&object, &lag)));
        rows.extend(rules::generation_not_integer(&object));
        rows.extend(rules::left_on_deprecated_model(&object, &policy));

        let before = self.printer.findings();
        for row in rows {
            self.finding(row);
        }
        self.current.objects += 1;
        self.current.faulty += u64::from(self.printer.findings() > before);
        self.current.has_status |= object.status().is_some_and(|status| *status != json!({}));
        if self.audit.selection.name.is_some() {
            self.waits.push(Waits::on(&object, &policy, kind.has_subresource));
        }
    }

    fn unjudged(&mut self, example: impl FnOnce() -> String) {
        self.current.unjudged.get_or_insert_with(|| (0, example())).0 += 1;
    }

    fn finding(&mut self, row: Row) {
        if self.audit.ignored.contains(&row.rule.as_str()) {
            return;
        }
        self.printer.finding(&row);
        let (count, rows) = self.current.by_rule.entry(row.rule.clone()).or_default();
        *count += 1;
        if rows.len() < self.audit.max_rows {
            rows.push(row);
        }
    }

    /// Prints the kind's findings. `failure` says why it could not be read to the end.
    pub(super) fn end_kind(&mut self, kind: &Kind, failure: Option<String>) {
        if self.current.has_status && !kind.has_subresource {
            self.finding(rules::status_not_subresource(kind));
        }
        let KindSurvey { objects, faulty, by_rule, unjudged, .. } = std::mem::take(&mut self.current);
        self.objects += objects;
        self.read_kinds += usize::from(failure.is_none());
        if !by_rule.is_empty() {
            let (name, objects) = (kind.subject.qualified_kind(), counted(objects, "object"));
            self.printer.heading(&if faulty == 0 { name } else { format!("{name}: {faulty} of {objects}") });
            self.print(&by_rule);
        } else if failure.is_none() {
            self.printer.clean(&kind.subject, &Detail::default());
        }
        let unjudged =
            unjudged.map(|(count, first)| format!("{} passed unjudged, such as {first}", counted(count, "object")));
        failure.into_iter().chain(unjudged).for_each(|message| self.skip(kind, message));
    }

    pub(super) fn skip(&mut self, kind: &Kind, message: String) {
        self.skipped.push(Problem::new(kind.subject.clone(), message));
    }

    fn print(&mut self, by_rule: &BTreeMap<String, (usize, Vec<Row>)>) {
        let mut table = Table::new(&["OBJECT", "RULE", "ACTION", "MESSAGE"]);
        for (rule, (count, rows)) in by_rule {
            for row in rows {
                let name = if rule == rules::STATUS_NOT_SUBRESOURCE {
                    "(the CRD)".into()
                } else {
                    row.subject.qualified_name()
                };
                table.row([cell(name), cell(rule), Tone::of(row.action).cell(row.action), cell(&row.message)]);
            }
            if *count > rows.len() {
                table.row([
                    cell(format!("{} more", count - rows.len())),
                    cell(rule),
                    cell(""),
                    cell("--all lists them."),
                ]);
            }
        }
        self.printer.table(table);
    }

    pub(super) fn finish(self, mut extra: Value) -> Result<ExitCode> {
        let Self { audit, mut printer, objects, read_kinds, skipped, waits, .. } = self;
        let selection = &audit.selection;
        for waits in &waits {
            waits.print(&mut printer);
        }
        if let Some(name) = &selection.name {
            extra["waits"] = json!(waits);
            if objects == 0 && skipped.is_empty() {
                let place =
                    selection.namespace.as_ref().map(|it| format!(" in the namespace {it}")).unwrap_or_default();
                let kind = selection.kinds.first().map(|kind| kind.subject.clone()).unwrap_or_default();
                printer.error(Problem::new(kind, format!("there is no object called {name}{place}")));
            }
        }
        // An audit that could not read what it was asked for must not pass as clean.
        let is_fatal = selection.is_named || read_kinds == 0;
        if !skipped.is_empty() {
            printer.gap();
        }
        for problem in skipped {
            if is_fatal { printer.error(problem) } else { printer.skipped(problem) }
        }

        let findings = printer.findings();
        let hint = if findings > 0 { " `status-guard explain RULE` says more." } else { "" };
        let (found, read) = (counted(findings, "finding"), counted(objects, "object"));
        printer.gap();
        printer.paragraph(&format!("{found} in {read} of {}.{hint}", counted(read_kinds, "kind")), 0);
        extra["objects"] = objects.into();
        printer.finish(&extra)
    }
}

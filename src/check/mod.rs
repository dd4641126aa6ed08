//! `check`: judges objects and writes in files.

mod case;
mod diff;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

use self::case::{Case, OldObjects, Reading};
use crate::document::{self, Document, Item};
use crate::files::{self, FileError};
use crate::findings::{Problem, Source};
use crate::output::{BOLD, FAINT, Format, Printer, Tone, paint};
use crate::review::{Engine, Finding, KnownChildren, Outcome, Purpose, Review, Unjudged};
use crate::status::ObjectRef;
use crate::text::{counted, printable};

/// Judges `paths`, as writes over the objects in `old` if that is given. `has_crds` says that each kind should have one.
pub(crate) fn run(
    paths: &[PathBuf],
    old: Option<&Path>,
    engine: &Engine,
    has_crds: bool,
    printer: Printer,
) -> Result<ExitCode> {
    let mut checker = Checker {
        engine,
        stored: old.map(OldObjects::read).transpose()?,
        printer,
        kinds_without_schema: has_crds.then(HashSet::new),
        repairs: Vec::new(),
        judged: 0,
        built_in: 0,
        unjudged: BTreeMap::new(),
        children: KnownChildren::default(),
    };
    let mut runs = Vec::new();
    for path in paths {
        checker.path(path, &mut runs);
    }
    // A run's children may come after it, or in another file.
    for (file, documents) in &runs {
        checker.items(file, true, documents, Pass::Runs);
    }
    checker.finish()
}

/// Stored runs that refer to children are judged last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    First,
    Runs,
}

struct Checker<'a> {
    engine: &'a Engine,
    stored: Option<OldObjects>,
    printer: Printer,
    /// Those that have been mentioned; `None` without `--crd`.
    kinds_without_schema: Option<HashSet<ObjectRef>>,
    repairs: Vec<Value>,
    judged: u64,
    built_in: u64,
    /// How many passed unjudged, by reason.
    unjudged: BTreeMap<&'static str, u64>,
    children: KnownChildren,
}

impl<'a> Checker<'a> {
    fn path(&mut self, path: &Path, runs: &mut Vec<(PathBuf, Vec<Document>)>) {
        match files::list_one(path) {
            Ok(listed) if listed.is_empty() => {
                self.error(FileError::new(path, None, "there is no YAML or JSON file in it"));
            }
            Ok(listed) => listed.iter().for_each(|file| self.file(file, file == path, runs)),
            Err(error) => self.error(error),
        }
    }

    /// A folder may hold anything, but a file that `is_named` is meant to be judged.
    fn file(&mut self, path: &Path, is_named: bool, runs: &mut Vec<(PathBuf, Vec<Document>)>) {
        let documents = match files::read(path) {
            Ok(documents) => documents,
            Err(error) => return self.error(error),
        };
        // With a pipe or a file of no bytes, the command that was to fill it has probably failed, and a gate must not
        // pass on that. A file of comments is empty on purpose.
        if documents.is_empty() && is_named && !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return self.error(FileError::new(path, None, "it is empty"));
        }
        if documents.is_empty() {
            return self.printer.skipped(problem(FileError::new(path, None, "it is empty")));
        }
        if self.items(path, is_named, &documents, Pass::First) {
            runs.push((path.to_owned(), documents));
        }
    }

    /// Judges the items of this pass, and says whether any is for the last one.
    fn items(&mut self, path: &Path, is_named: bool, documents: &[Document], pass: Pass) -> bool {
        let mut has_runs = false;
        for item in document::items(documents) {
            let at_item = |cause: String| FileError::new(path, Some(item.line()), cause);
            let reading = Reading::of(&item, self.stored.as_ref());
            // A review is judged by the children as they were then, which the reviews before it show.
            let has_children = |case| !self.review(case).children_needed(Purpose::Inspect).is_empty();
            let is_run = item.value["kind"] != "AdmissionReview"
                && matches!(&reading, Reading::Case(case) if has_children(case));
            has_runs |= is_run;
            if let Reading::Case(case) = &reading
                && pass == Pass::First
            {
                self.children.add(case.item.value);
            }
            match reading {
                _ if is_run != (pass == Pass::Runs) => {}
                Reading::Case(case) => self.case(&case, path),
                Reading::BuiltIn => self.built_in += 1,
                Reading::NotStatus => self.count_unjudged(Unjudged::NotStatus),
                Reading::Foreign(cause) if is_named => self.error(at_item(cause)),
                Reading::Foreign(cause) => self.printer.skipped(problem(at_item(cause))),
                Reading::Broken(cause) => self.error(at_item(cause)),
            }
        }
        has_runs
    }

    fn count_unjudged(&mut self, reason: Unjudged) {
        *self.unjudged.entry(reason.explanation()).or_default() += 1;
    }

    fn review<'c>(&self, case: &'c Case<'_>) -> Review<'c>
    where
        'a: 'c,
    {
        let stored = case.stored.as_ref().unwrap_or(&case.written);
        let mut review = self.engine.review(stored, &case.written, case.time.unwrap_or_else(Timestamp::now));
        (review.user, review.field_manager) = (case.user, case.field_manager);
        review
    }

    fn case(&mut self, case: &Case<'_>, path: &Path) {
        let mut review = self.review(case);
        // `/validate` never denies what `/mutate` returns, so it has nothing to add.
        let outcome =
            self.children.run(&mut review, if case.stored.is_some() { Purpose::Mutate } else { Purpose::Inspect });
        let (file, subject) = (files::name(path), ObjectRef::of(&case.written));
        let position = || Source::in_file(&file, Some(case.item.line()));
        if let Some(reason) = outcome.unjudged {
            if !reason.is_failure() {
                return self.count_unjudged(reason);
            }
            let message = format!("{} passes unjudged: {}", subject.title(), reason.explanation());
            return self.printer.skipped(Problem { subject, source: position(), message });
        }
        self.judged += 1;
        let kind = ObjectRef::kind(&subject.group, &subject.kind);
        if let Some(kinds) = &mut self.kinds_without_schema
            && review.schema().is_none()
            && kinds.insert(kind.clone())
        {
            let message = format!(
                "its schema, since --crd has none for {}; every repair is taken to fit",
                case.written.api_version
            );
            self.printer.skipped(Problem::new(kind, message));
        }
        let findings: Vec<_> = outcome.findings().iter().filter(|it| !self.printer.is_repeat(it)).cloned().collect();
        if findings.is_empty() {
            return self.printer.clean(&subject, &Source::in_file(&file, None));
        }
        self.printer.gap();
        for mut finding in findings {
            let mut place = finding.place.clone().unwrap_or_default();
            if let Some(message) = unquoted_boolean(&finding, &case.item) {
                (finding.message, place) = (message, place.key("status"));
            }
            self.finding(&finding, &Source::in_file(&file, Some(case.item.line_of(&place))));
        }
        self.repair(case, &outcome, &subject, &position());
    }

    fn finding(&mut self, finding: &Finding, source: &Source) {
        self.printer.finding(finding, source);
        let position = paint(BOLD, &format!("{}:", source.position(&finding.object)));
        let action = Tone::of(finding.action).paint(&format!("{} {}", finding.action, finding.rule));
        self.printer.line(&format!("{position} {action} in {}", printable(&finding.object.title())));
        self.printer.paragraph(&finding.message, 4);
    }

    fn repair(&mut self, case: &Case<'_>, outcome: &Outcome, subject: &ObjectRef, position: &Source) {
        let Some(repaired) = &outcome.repaired else { return };
        let (before, after) = (json!({"status": case.written.status()}), json!({"status": repaired}));
        match self.printer.format() {
            Format::Table if before != after => {
                self.printer.line(&paint(FAINT, "  The repair:"));
                for line in diff::lines(&before, &after) {
                    self.printer.line(&format!("    {line}"));
                }
            }
            Format::Json if before != after => {
                let mut repair = json!({"patch": json_patch::diff(&before, &after)});
                json_patch::merge(&mut repair, &json!(subject));
                json_patch::merge(&mut repair, &json!(position));
                self.repairs.push(repair);
            }
            _ => {}
        }
    }

    fn error(&mut self, error: FileError) {
        self.printer.error(problem(error));
    }

    fn finish(mut self) -> Result<ExitCode> {
        if !self.unjudged.is_empty() {
            let reasons: Vec<_> = self.unjudged.iter().map(|(why, count)| format!("{count} because {why}")).collect();
            let writes = counted(self.unjudged.values().sum::<u64>(), "write");
            self.printer.gap();
            self.printer.skipped(Problem::new(
                ObjectRef::default(),
                format!("{writes} passed unjudged: {}", reasons.join("; ")),
            ));
        }
        let mut summary =
            format!("{} in {}.", counted(self.printer.findings(), "finding"), counted(self.judged, "object"));
        if self.built_in > 0 {
            summary = format!("{summary} Passed over {}.", counted(self.built_in, "built-in object"));
        }
        self.printer.gap();
        self.printer.paragraph(&summary, 0);
        self.printer.finish(&json!({"objects": self.judged, "repairs": self.repairs}))
    }
}

fn problem(error: FileError) -> Problem {
    Problem { subject: ObjectRef::default(), source: Source::in_file(&error.file, error.line), message: error.cause }
}

/// In YAML, a boolean status is a slip of the pen more often than a controller's habit.
fn unquoted_boolean(finding: &Finding, item: &Item<'_>) -> Option<String> {
    let found = finding.place.as_ref()?.get(&item.value["status"]).filter(|_| finding.rule == "legacy-status")?;
    let word = if found["status"].as_bool()? { "True" } else { "False" };
    let message = format!("An unquoted {word} in YAML is a boolean, to kubectl as well. Write status: \"{word}\".");
    item.document.is_yaml().then_some(message)
}

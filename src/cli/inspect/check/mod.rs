//! `check`: judges objects and writes in files.

mod case;
mod diff;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use self::case::{Case, Reading, StoredObjects};
use super::judge::{self, Children, Judge};
use crate::cli::files::{self, FileError, Item, JudgeArgs};
use crate::document::Document;
use crate::report::output::{BOLD, Detail, FAINT, Format, OutputArgs, Printer, Problem, Row, Subject, Tone};
use crate::report::output::{counted, paint, printable};
use crate::review::{Finding, Outcome, Unjudged};
use crate::rules::RuleSet;

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard check widget.yaml
  kubectl get widgets -A -o yaml | status-guard check -
  status-guard check --old before.yaml after.yaml --crd config/crd
  status-guard check testdata/ --strict -o junit > status.xml

Exit code: 0 when clean, 1 with findings, 2 on an error.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// YAML, JSON or JSON Lines files of up to 64 MiB, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The stored objects: judge each object in FILE as a write over the one of the same name here
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let paths = args.files.iter().chain(&args.old).chain(&args.judge.policy).chain(&args.judge.crd);
    if paths.filter(|path| files::is_standard_input(path)).count() > 1 {
        bail!("standard input (-) can be read only once");
    }
    let mut checker = Checker {
        judge: Judge::new(&args.judge, rules, Vec::new(), Vec::new())?,
        stored: args.old.as_deref().map(StoredObjects::read).transpose()?,
        printer: Printer::new(args.output),
        kinds_without_schema: (!args.judge.crd.is_empty()).then(HashSet::new),
        repairs: Vec::new(),
        judged: 0,
        built_in: 0,
        unjudged: BTreeMap::new(),
        children: Children::default(),
    };
    let mut runs = Vec::new();
    for path in &args.files {
        checker.path(path, &mut runs);
    }
    // A run's children may come after it, or in another file.
    for (file, documents) in &runs {
        checker.items(file, true, documents, true);
    }
    checker.finish()
}

struct Checker {
    judge: Judge,
    stored: Option<StoredObjects>,
    printer: Printer,
    /// Those that have been mentioned; `None` without `--crd`.
    kinds_without_schema: Option<HashSet<Subject>>,
    repairs: Vec<Value>,
    judged: u64,
    built_in: u64,
    /// How many passed unjudged, by reason.
    unjudged: BTreeMap<&'static str, u64>,
    children: Children,
}

impl Checker {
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
        if self.items(path, is_named, &documents, false) {
            runs.push((path.to_owned(), documents));
        }
    }

    /// Judges either the stored runs that refer to children, or all else. Says whether there are such runs.
    fn items(&mut self, path: &Path, is_named: bool, documents: &[Document], takes_runs: bool) -> bool {
        let mut has_runs = false;
        for item in files::items(documents) {
            let at_item = |cause: String| FileError::new(path, Some(item.line()), cause);
            let reading = Reading::of(&item, self.stored.as_ref());
            // A review is judged by the children as they were then, which the reviews before it show.
            let is_run = matches!(&reading, Reading::Case(case) if item.value["kind"] != "AdmissionReview" && !self.judge.children_of(&case.written).is_empty());
            has_runs |= is_run;
            if let Reading::Case(case) = &reading
                && !takes_runs
            {
                self.children.add(case.item.value);
            }
            match reading {
                _ if is_run != takes_runs => {}
                Reading::Case(case) => self.case(&case, path),
                Reading::BuiltIn => self.built_in += 1,
                Reading::NotStatus => self.pass(Unjudged::NotStatus),
                Reading::Foreign(cause) if is_named => self.error(at_item(cause)),
                Reading::Foreign(cause) => self.printer.skipped(problem(at_item(cause))),
                Reading::Broken(cause) => self.error(at_item(cause)),
            }
        }
        has_runs
    }

    fn pass(&mut self, reason: Unjudged) {
        *self.unjudged.entry(reason.explanation()).or_default() += 1;
    }

    fn case(&mut self, case: &Case<'_>, path: &Path) {
        let outcome = match &case.stored {
            Some(stored) => self.judge.write(stored, &case.written, case.writer, &self.children),
            None => self.judge.at_rest(&case.written, &self.children),
        };
        let (file, subject) = (files::name(path), Subject::of(&case.written));
        let position = || Detail::in_file(&file, Some(case.item.line()));
        if let Some(reason) = outcome.unjudged {
            if !reason.is_failure() {
                return self.pass(reason);
            }
            let message = format!("{} passes unjudged: {}", subject.title(), reason.explanation());
            return self.printer.skipped(Problem { subject, detail: position(), message });
        }
        self.judged += 1;
        let kind = Subject::kind(&subject.group, &subject.kind);
        if let Some(kinds) = &mut self.kinds_without_schema
            && self.judge.schema(&case.written).is_none()
            && kinds.insert(kind.clone())
        {
            let message = format!(
                "its schema, since --crd has none for {}; every repair is taken to fit",
                case.written.api_version
            );
            self.printer.skipped(Problem::new(kind, message));
        }
        if outcome.findings.is_empty() {
            return self.printer.clean(&subject, &Detail::in_file(&file, None));
        }
        self.printer.gap();
        for finding in &outcome.findings {
            let mut row = judge::row(finding, &subject);
            (row.detail.file, row.detail.line) = (Some(file.clone()), Some(case.item.line_of(&finding.place)));
            case.writer.field_manager.unwrap_or(case.writer.user).clone_into(&mut row.writer);
            if let Some(message) = unquoted_boolean(finding, &case.item) {
                (row.message, row.detail.line) =
                    (message, Some(case.item.line_of(&finding.place.clone().key("status"))));
            }
            self.finding(&row);
        }
        self.repair(case, &outcome, &subject, &position());
    }

    fn finding(&mut self, row: &Row) {
        self.printer.finding(row);
        let position = paint(BOLD, &format!("{}:", row.detail.position(&row.subject)));
        let action = Tone::of(row.action).paint(&format!("{} {}", row.action, row.rule));
        self.printer.line(&format!("{position} {action} in {}", printable(&row.subject.title())));
        self.printer.paragraph(&row.message, 4);
    }

    fn repair(&mut self, case: &Case<'_>, outcome: &Outcome, subject: &Subject, position: &Detail) {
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
            self.printer
                .skipped(Problem::new(Subject::default(), format!("{writes} passed unjudged: {}", reasons.join("; "))));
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
    Problem { subject: Subject::default(), detail: Detail::in_file(&error.file, error.line), message: error.cause }
}

/// In YAML, a boolean status is a slip of the pen more often than a controller's habit.
fn unquoted_boolean(finding: &Finding, item: &Item<'_>) -> Option<String> {
    let found = finding.place.get(&item.value["status"]).filter(|_| finding.rule == "legacy-status")?;
    let word = if found["status"].as_bool()? { "True" } else { "False" };
    let message = format!("An unquoted {word} in YAML is a boolean, to kubectl as well. Write status: \"{word}\".");
    item.document.is_yaml().then_some(message)
}

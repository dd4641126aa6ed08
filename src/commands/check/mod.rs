//! `check`: judges objects and writes in files.

mod case;
mod diff;
mod recording;
mod schemas;
mod series;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use self::case::{Case, NoCase, OldObjects};
use self::recording::Recording;
use self::series::Series;
use crate::commands::flags::{JudgeArgs, OutputArgs};
use crate::engine::memory::{MAX_CHURN_INTERVAL, Memory};
use crate::engine::review::{Engine, Finding, History, KnownChildren, Outcome, Purpose, Review, Unjudged};
use crate::engine::rules::RuleSet;
use crate::engine::waits::KindWaits;
use crate::files::{self, FileError};
use crate::model::document::{self, Document, Item};
use crate::model::status::{Object, ObjectRef};
use crate::model::text::{counted, printable};
use crate::policy::{Settings, Writer};
use crate::report::findings::{Problem, Source};
use crate::report::output::{BOLD, FAINT, Format, Printer, Tone, merged, paint};

/// Judge objects, writes and CRDs in files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  status-guard check widget.yaml
  kubectl get widgets -A -o yaml | status-guard check -
  status-guard check --old before.yaml after.yaml --crd config/crd
  status-guard check --schemas config/crd
  status-guard check testdata/ --strict -o junit > status.xml

Exit code: 0 when clean, 1 with findings, 2 on an error.")]
pub(crate) struct Args {
    /// YAML, JSON or JSON Lines files of up to 64 MiB, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The stored objects: judge each object in FILE as a write over the one of the same name here
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,

    /// Judge the CRDs in FILE: whether kubectl wait, Helm and Flux can wait for their objects
    #[arg(long, conflicts_with = "old")]
    schemas: bool,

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
    let engine = args.judge.engine(rules, Settings::default())?;
    let (repairs, unjudged, children, series, runs, waits, crds, memory, recording, churning) = Default::default();
    let mut checker = Checker {
        engine: &engine,
        stored: args.old.as_deref().map(OldObjects::read).transpose()?,
        printer: args.output.printer(&engine.rules),
        schemas: args.schemas,
        kinds_without_schema: (!args.judge.crd.is_empty()).then(HashSet::new),
        repairs,
        judged: 0,
        built_in: 0,
        without_object: 0,
        unjudged,
        children,
        series,
        runs,
        waits,
        crds,
        memory,
        recording,
        churning,
    };
    for path in &args.files {
        checker.path(path);
    }
    // A run's children may come after it, or in another file.
    for (file, document, positions) in std::mem::take(&mut checker.runs) {
        let items = document::items(std::slice::from_ref(&document));
        for position in positions {
            if let Ok(case) = case::from_object(&items[position], checker.stored.as_ref()) {
                checker.case(&case, &file, true);
            }
        }
    }
    checker.last_states();
    checker.crds_if_nothing_else();
    checker.finish()
}

#[derive(Serialize)]
struct CheckJson {
    objects: u64,
    repairs: Vec<Box<RawValue>>,
}

struct Checker<'a> {
    engine: &'a Engine,
    stored: Option<OldObjects>,
    printer: Printer,
    schemas: bool,
    /// Those that have been mentioned; `None` without `--crd`.
    kinds_without_schema: Option<HashSet<ObjectRef>>,
    /// As JSON text, which takes little memory.
    repairs: Vec<Box<RawValue>>,
    judged: u64,
    built_in: u64,
    /// Writes in an audit log whose objects are not in it.
    without_object: u64,
    /// How many passed unjudged, by reason.
    unjudged: BTreeMap<&'static str, u64>,
    children: KnownChildren,
    series: Series,
    /// The documents with runs that refer to children, and which of their items those are. They are judged last.
    runs: Vec<(PathBuf, Document, Vec<usize>)>,
    waits: BTreeMap<ObjectRef, KindWaits>,
    /// The documents with CRDs, until there is something else to judge.
    crds: Vec<(PathBuf, Document)>,
    memory: Memory,
    recording: Recording,
    /// The objects whose `timestamp-churn` has been shown.
    churning: HashSet<ObjectRef>,
}

impl<'a> Checker<'a> {
    fn path(&mut self, path: &Path) {
        let (judged, errors) = (self.judged, self.printer.errors.len());
        match files::list_one(path) {
            Ok(listed) if listed.is_empty() => {
                self.problem(FileError::new(path, None, "there is no YAML or JSON file in it"));
            }
            Ok(listed) => listed.iter().for_each(|file| self.file(file, file == path)),
            Err(error) => self.problem(error),
        }
        if self.schemas && (judged, errors) == (self.judged, self.printer.errors.len()) {
            self.problem(FileError::new(path, None, files::NO_CRD));
        }
    }

    /// A folder may hold anything, but a file that `is_named` is meant to be judged.
    fn file(&mut self, path: &Path, is_named: bool) {
        let (mut is_empty, judged) = (true, self.judged);
        let errors = files::for_each_document(path, is_named, &mut |document| {
            is_empty = false;
            if self.schemas {
                self.crds_in(document, path);
            } else {
                self.document(path, is_named, document);
            }
        });
        // With a pipe or a file of no bytes, the command that was to fill it has probably failed, and a gate must not
        // pass on that. A file of comments is empty on purpose.
        if is_empty && errors.is_empty() {
            let is_meant = !is_named || path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
            self.problem(FileError::new(path, None, "it is empty").skipped_if(is_meant));
        }
        for error in errors {
            self.problem(error);
        }
        if self.without_object > 0 {
            let writes = counted(std::mem::take(&mut self.without_object), "write");
            let cause = format!("the audit log's level has no objects for {writes}; log them at RequestResponse");
            self.problem(FileError::new(path, None, cause).skipped_if(self.judged > judged));
        }
    }

    fn document(&mut self, path: &Path, is_named: bool, document: Document) {
        let (mut runs, mut has_crds) = (Vec::new(), false);
        for (position, item) in document::items(std::slice::from_ref(&document)).into_iter().enumerate() {
            has_crds |= files::is_crd(&item);
            let case = match item.value {
                value if value["kind"] == "AdmissionReview" => case::from_review(&item),
                value if series::is_watch_event(value) => self.series.watch_event(&item),
                value if series::is_audit_event(value) => self.series.audit_event(&item),
                _ => case::from_object(&item, self.stored.as_ref()),
            };
            if let Ok(case) = &case {
                self.children.add(&case.written);
            }
            let has_children = |case: &Case<'_>| !self.review(case).children_needed(Purpose::Inspect).is_empty();
            let at_item = |why: String| FileError::new(path, Some(item.line()), why);
            match case {
                // A review or an event is judged by the children as they were then, which those before it show.
                Ok(case) if case.is_all_of(&item) && has_children(&case) => runs.push(position),
                Ok(case) if case.written.group() == "kustomize.config.k8s.io" => {
                    self.problem(at_item("Kustomize's own file, not an object".to_owned()).skipped_if(true));
                }
                Ok(case) => self.case(&case, path, case.is_all_of(&item)),
                Err(NoCase::BuiltIn) => self.built_in += 1,
                Err(NoCase::NotStatus) => self.count_unjudged(Unjudged::NotStatus),
                Err(NoCase::NoWrite) => {}
                Err(NoCase::Deleted(object)) => self.recording.last_states.forget(&object),
                Err(NoCase::NoObject) => self.without_object += 1,
                Err(NoCase::Foreign(why)) => self.problem(at_item(why).skipped_if(!is_named)),
                Err(NoCase::Broken(why)) => self.problem(at_item(why)),
            }
        }
        if !runs.is_empty() {
            self.runs.push((path.to_owned(), document, runs));
        } else if has_crds && self.judged == 0 {
            self.crds.push((path.to_owned(), document));
        }
    }

    /// `check config/crd` would otherwise pass on nothing.
    fn crds_if_nothing_else(&mut self) {
        if self.judged == 0 && !self.crds.is_empty() {
            (self.schemas, self.built_in) = (true, 0);
            std::mem::take(&mut self.crds).into_iter().for_each(|(path, document)| self.crds_in(document, &path));
        }
    }

    fn crds_in(&mut self, document: Document, path: &Path) {
        document::items(&[document]).iter().filter(|it| files::is_crd(it)).for_each(|it| self.crd(it, path));
    }

    fn last_states(&mut self) {
        let recording = std::mem::take(&mut self.recording);
        let Some(end) = recording.end() else { return };
        for (finding, object, source) in recording.last_states.findings(self.engine, end) {
            self.printer.example(&finding, None, object, &Outcome::default());
            self.printer.gap();
            self.finding(&finding, source);
        }
        if let Some(why) = recording.last_states.overflow() {
            self.printer.skipped(Problem::new(ObjectRef::default(), why));
        }
    }

    fn crd(&mut self, item: &Item<'_>, path: &Path) {
        let crd = match files::read_crd(item, path) {
            Ok(crd) => crd,
            Err(error) => return self.problem(error),
        };
        let (findings, file) = (schemas::findings(&crd, self.engine), files::name(path));
        self.judged += 1;
        if findings.is_empty() {
            self.printer.clean(&ObjectRef::kind(&crd.group, &crd.kind), &Source::in_file(&file, None));
        }
        for (place, finding) in findings {
            self.printer.gap();
            self.finding(&finding, &Source::in_file(&file, Some(item.line_of(&place))));
        }
    }

    fn count_unjudged(&mut self, reason: Unjudged) {
        *self.unjudged.entry(reason.explanation()).or_default() += 1;
    }

    fn review<'c>(&self, case: &'c Case<'_>) -> Review<'c>
    where
        'a: 'c,
    {
        let stored = case.stored.as_ref().unwrap_or(&case.written);
        let writer = Writer { user: case.user, field_manager: case.field_manager };
        self.engine.review_by(writer, stored, &case.written, case.time.unwrap_or_else(Timestamp::now))
    }

    /// The faults that only a stored object can have, and that the write brings, such as a `hidden-failure`.
    fn left_behind(&self, stored: &Object<'_>, written: &Object<'_>) -> Vec<Finding> {
        let [before, after] =
            [stored, written].map(|it| self.engine.review(it, it, Timestamp::now()).run(Purpose::Inspect));
        let is_new = |it: &&Finding| {
            self.engine.rules.find(it.rule()).is_ok_and(|rule| rule.judges_at_rest)
                && before.findings().iter().all(|old| old.rule != it.rule)
        };
        after.findings().iter().filter(is_new).cloned().collect()
    }

    fn judge(&self, case: &Case<'_>, review: &mut Review<'_>, is_snapshot: bool) -> Outcome {
        // `/validate` never denies what `/mutate` returns, so it has nothing to add.
        let purpose = if case.stored.is_some() { Purpose::Mutate } else { Purpose::Inspect };
        self.children.supply(review, purpose);
        if purpose == Purpose::Mutate && !is_snapshot {
            return self.memory.replay(review, case.time.is_some());
        }
        // Two snapshots are all that there is of a series, so the step of a time stands for its pace.
        let outcome = review.run(purpose);
        match outcome.time_step.filter(|step| *step <= MAX_CHURN_INTERVAL) {
            None => outcome,
            churn_interval => review.run_after(purpose, History { churn_interval, ..History::default() }),
        }
    }

    /// A review is judged just as the webhook judges it. One that `is_snapshot` is also judged as an object.
    fn case(&mut self, case: &Case<'_>, path: &Path, is_snapshot: bool) {
        let mut review = self.review(case);
        let outcome = self.judge(case, &mut review, is_snapshot);
        let (file, subject) = (files::name(path), ObjectRef::of(&case.written));
        let position = || Source::in_file(&file, Some(case.item.line()));
        if !is_snapshot {
            self.recording.add(case, &review, &outcome, position());
        }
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
            let version = &case.written.api_version;
            let message = format!("its schema, since --crd has none for {version}; every repair is taken to fit");
            self.printer.skipped(Problem::new(kind.clone(), message));
        }
        let mut findings: Vec<_> =
            outcome.findings().iter().filter(|it| !self.printer.is_repeat(it)).cloned().collect();
        if let Some(stored) = &case.stored {
            self.printer.writes(&kind, 1, outcome.saves_write.into());
            findings.retain(|it| it.rule != "timestamp-churn" || self.churning.insert(subject.clone()));
            let left_behind = is_snapshot.then(|| self.left_behind(stored, &case.written)).into_iter().flatten();
            findings.extend(left_behind.filter(|it| outcome.findings().iter().all(|known| known.rule != it.rule)));
        } else if self.printer.format == Format::Html {
            self.waits.entry(kind).or_default().add(&review);
        }
        if findings.is_empty() {
            return self.printer.clean(&subject, &Source::in_file(&file, None));
        }
        self.printer.gap();
        for mut finding in findings {
            self.printer.example(&finding, case.stored.as_ref(), &case.written, &outcome);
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
        match self.printer.format {
            Format::Table if before != after => {
                self.printer.line(&paint(FAINT, "  The repair:"));
                for line in diff::lines(&before, &after) {
                    self.printer.line(&format!("    {line}"));
                }
            }
            Format::Json if before != after => {
                let repair =
                    merged([json!({"patch": json_patch::diff(&before, &after)}), json!(subject), json!(position)]);
                self.repairs.extend(to_raw_value(&repair));
            }
            _ => {}
        }
    }

    fn problem(&mut self, error: FileError) {
        let source = Source::in_file(&error.file, error.line);
        let problem = Problem { subject: ObjectRef::default(), source, message: error.cause };
        if error.is_skipped { self.printer.skipped(problem) } else { self.printer.error(problem) }
    }

    fn finish(mut self) -> Result<ExitCode> {
        if !self.unjudged.is_empty() {
            let reasons: Vec<_> = self.unjudged.iter().map(|(why, count)| format!("{count} because {why}")).collect();
            let writes = counted(self.unjudged.values().sum::<u64>(), "write");
            let message = format!("{writes} passed unjudged: {}", reasons.join("; "));
            self.printer.gap();
            self.printer.skipped(Problem::new(ObjectRef::default(), message));
        }
        let judged = counted(self.judged, if self.schemas { "CRD" } else { "object" });
        let mut summary = format!("{} in {judged}.", counted(self.printer.findings, "finding"));
        if self.built_in > 0 {
            summary = format!("{summary} Passed over {}.", counted(self.built_in, "built-in object"));
        }
        self.printer.gap();
        self.printer.paragraph(&summary, 0);
        self.printer.kind_waits(self.waits.into_iter().map(|(kind, waits)| waits.finish(kind, false)).collect());
        self.printer.finish(&CheckJson { objects: self.judged, repairs: self.repairs })
    }
}

/// In a YAML file, a boolean status is usually a missing pair of quotes, so the message says that.
fn unquoted_boolean(finding: &Finding, item: &Item<'_>) -> Option<String> {
    let found = finding.place.as_ref()?.get(&item.value["status"]).filter(|_| finding.rule == "legacy-status")?;
    let word = if found["status"].as_bool()? { "True" } else { "False" };
    let message = format!("An unquoted {word} in YAML is a boolean, to kubectl as well. Write status: \"{word}\".");
    item.document.is_yaml().then_some(message)
}

//! Prints findings as tables, JSON or a test report, and turns them into an exit code.

mod args;
mod junit;
mod row;
mod table;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use quick_junit::{NonSuccessKind, TestCaseStatus};
use serde_json::{Value, json};

pub(crate) use self::args::{FailOn, Format, OutputArgs};
pub(crate) use self::row::{Detail, Problem, Row, Subject};
pub(crate) use self::table::{BOLD, FAINT, Table, Tone, cell, paint};
use crate::text::one_line;

/// Users' text, made safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    one_line(text, 1000)
}

/// `1 object`, `2 objects`.
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A line on standard error. Unlike `eprintln!`, it cannot panic.
pub(crate) fn note(line: &str) {
    writeln!(anstream::stderr(), "{line}").ok();
}

/// Standard output. A reader that leaves early, as `head` does, is no error.
pub(crate) struct Stdout {
    writer: BufWriter<Box<dyn Write + Send>>,
    outcome: io::Result<()>,
}

impl Stdout {
    /// Keeps colour only where it is wanted.
    pub(crate) fn styled() -> Self {
        Self { writer: BufWriter::new(Box::new(anstream::stdout())), outcome: Ok(()) }
    }

    pub(crate) fn plain() -> Self {
        Self { writer: BufWriter::new(Box::new(io::stdout())), outcome: Ok(()) }
    }

    pub(crate) fn write(&mut self, text: impl std::fmt::Display) {
        if self.outcome.is_ok() {
            self.outcome = write!(self.writer, "{text}");
        }
    }

    fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.writer.flush();
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush();
        match self.outcome {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to standard output"),
        }
    }
}

/// Takes a command's results in every format, and prints those of the chosen one.
///
/// JSON findings are written as they come, so a large audit does not hold them.
pub(crate) struct Printer {
    args: OutputArgs,
    out: Stdout,
    width: Option<u16>,
    has_text: bool,
    findings: u64,
    fails: bool,
    errors: Vec<Problem>,
    skipped: Vec<Problem>,
    suites: junit::Suites,
}

impl Printer {
    pub(crate) fn new(args: OutputArgs) -> Self {
        Self {
            args,
            out: if args.output == Format::Table { Stdout::styled() } else { Stdout::plain() },
            width: table::terminal_width(),
            has_text: false,
            findings: 0,
            fails: false,
            errors: Vec::new(),
            skipped: Vec::new(),
            suites: junit::Suites::default(),
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.args.output
    }

    pub(crate) fn flush(&mut self) {
        self.out.flush();
    }

    pub(crate) fn findings(&self) -> u64 {
        self.findings
    }

    /// Counts a finding, and prints it unless the format is a table, which each command lays out itself.
    pub(crate) fn finding(&mut self, row: &Row) {
        let fails = self.args.fail_on.covers(row.action);
        match self.args.output {
            Format::Table => {}
            Format::Json => {
                let lead = if self.findings == 0 { "{\n  \"findings\": [" } else { "," };
                self.out.write(format_args!("{lead}\n    {}", serde_json::to_string(row).unwrap_or_default()));
            }
            Format::Junit => self.suites.finding(row, fails),
        }
        self.findings += 1;
        self.fails |= fails;
    }

    /// Something that was judged and has no finding.
    pub(crate) fn clean(&mut self, subject: &Subject, detail: &Detail) {
        if self.args.output == Format::Junit {
            self.suites.clean(subject, detail);
        }
    }

    /// Something that should have been judged and was not. The exit code will be 2.
    pub(crate) fn error(&mut self, problem: Problem) {
        self.announce(&Tone::Bad.paint("error:"), &problem);
        self.suites.problem(&problem, TestCaseStatus::non_success(NonSuccessKind::Error));
        self.errors.push(problem);
    }

    /// Something that was passed over, which does not change the exit code.
    pub(crate) fn skipped(&mut self, problem: Problem) {
        if self.args.output == Format::Table {
            self.line(&describe(&Tone::Caution.paint("skipped:"), &problem));
        } else {
            self.announce(&Tone::Caution.paint("skipped:"), &problem);
        }
        self.suites.problem(&problem, TestCaseStatus::skipped());
        self.skipped.push(problem);
    }

    fn announce(&mut self, label: &str, problem: &Problem) {
        self.out.flush();
        note(&describe(label, problem));
    }

    /// A line for people. Users' text in it must have passed [`printable`] or [`paint`].
    pub(crate) fn line(&mut self, line: &str) {
        if self.args.output == Format::Table {
            self.out.write(format_args!("{line}\n"));
            self.has_text = true;
        }
    }

    /// An empty line, except at the top.
    pub(crate) fn gap(&mut self) {
        if self.has_text {
            self.line("");
        }
    }

    pub(crate) fn heading(&mut self, text: &str) {
        self.gap();
        self.line(&paint(BOLD, text));
    }

    pub(crate) fn paragraph(&mut self, text: &str, indent: u16) {
        if self.args.output == Format::Table {
            self.line(&table::wrap(text, indent, self.width));
        }
    }

    pub(crate) fn table(&mut self, table: Table) {
        if self.args.output == Format::Table && !table.is_empty() {
            self.line(&table.render(self.width));
        }
    }

    /// Ends the output. `extra` holds the command's own JSON keys.
    pub(crate) fn finish(mut self, extra: &Value) -> Result<ExitCode> {
        match self.args.output {
            Format::Table => {}
            Format::Json => {
                self.out.write(if self.findings == 0 { "{\n  \"findings\": []" } else { "\n  ]" });
                let problems = json!({"errors": self.errors, "skipped": self.skipped});
                let problems = problems.as_object().into_iter().flatten().filter(|(_, list)| !list[0].is_null());
                for (key, value) in extra.as_object().into_iter().flatten().chain(problems) {
                    self.out.write(format_args!(",\n  \"{key}\": {}", format!("{value:#}").replace('\n', "\n  ")));
                }
                self.out.write("\n}\n");
            }
            Format::Junit => self.out.write(self.suites.render()?),
        }
        self.out.finish()?;
        Ok(ExitCode::from(if self.errors.is_empty() { u8::from(self.fails) } else { 2 }))
    }
}

fn describe(label: &str, problem: &Problem) -> String {
    let position = problem.detail.position(&problem.subject);
    let separator = if position.is_empty() { "" } else { ": " };
    format!("{label} {}{separator}{}", printable(&position), printable(&problem.message))
}

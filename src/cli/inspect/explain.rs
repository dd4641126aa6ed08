//! `explain`: the list of rules, and their pages.

use std::process::ExitCode;

use anyhow::{Result, bail};
use serde_json::Value;

use super::audit;
use super::kind_name::suggestion;
use crate::policy::RuleInfo;
use crate::report::output::{BOLD, OutputArgs, Printer, Table, Tone, cell, paint, printable};
use crate::rules::RuleSet;

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard explain
  status-guard explain stale-condition";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The rule's name, as a finding gives it
    rule: Option<String>,
}

pub(super) fn run(args: &Args, rules: &RuleSet) -> Result<ExitCode> {
    let mut printer = Printer::new(OutputArgs::default());
    if let Some(word) = &args.rule {
        print_page(find(word, rules)?.page, &mut printer);
    } else {
        printer.table(list(rules.catalog()));
        printer.heading("Reported only by audit");
        printer.table(list(&audit::RULES));
    }
    printer.finish(&Value::Null)
}

/// The rule of the webhook or of `audit` that is called `word`.
pub(super) fn find<'a>(word: &str, rules: &'a RuleSet) -> Result<&'a RuleInfo> {
    // A name that is copied from a warning ends in a colon.
    let name = word.trim_end_matches(':').to_lowercase().replace('_', "-");
    let all = || rules.catalog().iter().chain(&audit::RULES);
    let Some(rule) = all().find(|rule| rule.name == name) else {
        let hint = suggestion(&name, all().map(|rule| rule.name));
        bail!("unknown rule `{}`{hint} (`status-guard explain` lists them)", printable(word));
    };
    Ok(rule)
}

fn list(rules: &[RuleInfo]) -> Table {
    let mut table = Table::new(&["RULE", "DEFAULT", "FAULT"]);
    for rule in rules {
        table.row([cell(rule.name), Tone::of(rule.default).cell(rule.default), cell(first_sentence(rule.page))]);
    }
    table
}

fn first_sentence(page: &str) -> String {
    let paragraph = page.split("\n\n").find(|paragraph| !paragraph.starts_with('#')).unwrap_or_default();
    let text = paragraph.trim().replace('\n', " ").replace('`', "");
    text.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

fn print_page(page: &str, printer: &mut Printer) {
    let mut in_code = false;
    for line in page.lines() {
        in_code ^= line.starts_with("```");
        if line.starts_with('#') && !in_code {
            printer.line(&paint(BOLD, line));
        } else {
            printer.line(line);
        }
    }
}

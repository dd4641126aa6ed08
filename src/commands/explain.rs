//! `explain`: the list of rules, and their pages.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::Value;

use crate::commands::flags::OutputArgs;
use crate::engine::rules::RuleSet;
use crate::policy::Scope;
use crate::report::output::{BOLD, Printer, Table, Tone, cell, paint};

/// List the rules, or print one rule's page
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  status-guard explain
  status-guard explain stale-condition")]
pub(crate) struct Args {
    /// The rule's name, as a finding gives it
    rule: Option<String>,
}

pub(super) fn run(args: &Args, rules: &RuleSet) -> Result<ExitCode> {
    let mut printer = OutputArgs::default().printer(rules);
    if let Some(word) = &args.rule {
        print_page(rules.find(word).map_err(anyhow::Error::msg)?.page, &mut printer);
    } else {
        printer.table(list(rules, |scope| scope == Scope::Writes));
        printer.heading("Reported only by commands");
        printer.table(list(rules, |scope| scope != Scope::Writes));
    }
    printer.finish(&Value::Null)
}

fn list(rules: &RuleSet, is_wanted: fn(Scope) -> bool) -> Table {
    let mut table = Table::new(&["RULE", "DEFAULT", "FAULT"]);
    for rule in rules.catalog().iter().filter(|rule| is_wanted(rule.scope)) {
        table.row([cell(rule.name), Tone::of(rule.default).cell(rule.default), cell(rule.summary().replace('`', ""))]);
    }
    table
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

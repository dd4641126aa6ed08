//! `report`: what the installed webhook has found, and whether each kind is safe to enforce.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use kube::api::{DeleteParams, ListParams};
use kube::{Api, ResourceExt};
use serde_json::{Value, json};

use super::kind_name::{names_kind, suggestion};
use crate::cluster::connect::{ClusterArgs, describe};
use crate::report::output::{Detail, OutputArgs, Printer, Table, cell, counted, printable};
use crate::report::tally::age;
use crate::report::{StatusReport, Verdict};

const PATIENCE: Duration = Duration::from_mins(1);

pub(super) const EXAMPLES: &str = "\
Examples:
  status-guard report
  status-guard report widgets.example.test -o json
  status-guard report --fail-on deny    # exit 1 only if Enforce denies something
  status-guard report widgets --reset   # start afresh, after fixing its controller

Exit code: 0 when clean, 1 with findings, 2 on an error.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Only these kinds, such as Widget or widgets.example.test
    #[arg(value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<String>,

    /// Delete the reports instead of showing them
    #[arg(long, conflicts_with_all = ["output", "fail_on"])]
    reset: bool,

    #[command(flatten)]
    cluster: ClusterArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) async fn run(args: &Args) -> Result<ExitCode> {
    let api = Api::<StatusReport>::all(args.cluster.client().await?);
    let listed = tokio::time::timeout(PATIENCE, api.list(&ListParams::default())).await;
    let reports = match listed.ok().context("the API server does not answer")? {
        Ok(list) => select(list.items, &args.kinds)?,
        Err(kube::Error::Api(status)) if status.code == 404 => {
            bail!(
                "this cluster has no StatusReport CRD: install the chart, or run `status-guard audit`, which needs nothing"
            )
        }
        Err(error) => bail!("cannot list the reports: {}", describe(&error)),
    };
    let mut printer = Printer::new(args.output);
    if args.reset {
        for report in &reports {
            let deleted = api.delete(&report.name_any(), &DeleteParams::default()).await;
            deleted.map_err(|error| anyhow!("cannot delete the report {}: {}", report.name_any(), describe(&error)))?;
        }
        printer.line(&format!("Reset {}.", counted(reports.len(), "report")));
    } else {
        print(&reports, &mut printer);
    }
    printer.finish(&json!({"kinds": reports.iter().map(summary).collect::<Vec<_>>()}))
}

fn select(mut reports: Vec<StatusReport>, words: &[String]) -> Result<Vec<StatusReport>> {
    let is_named = |report: &StatusReport, word: &str| {
        let subject = report.subject();
        let kind = kube::api::GroupVersionKind::gvk(&subject.group, "", &subject.kind);
        names_kind(word, [subject.kind.as_str(), &kube::api::ApiResource::from_gvk(&kind).plural], &subject.group)
    };
    if let Some(word) = words.iter().find(|word| !reports.iter().any(|report| is_named(report, word))) {
        let names: Vec<_> = reports.iter().map(ResourceExt::name_any).collect();
        bail!("there is no report for `{}`{}", printable(word), suggestion(word, names.iter().map(String::as_str)));
    }
    reports.retain(|report| words.is_empty() || words.iter().any(|word| is_named(report, word)));
    reports.sort_by_key(|report| (Verdict::of(&report.tally), report.subject()));
    Ok(reports)
}

fn print(reports: &[StatusReport], printer: &mut Printer) {
    if reports.is_empty() {
        let text = "No reports yet. One appears soon after a kind's status is written; if none does, run \
                    `status-guard doctor`.";
        printer.paragraph(text, 0);
    }
    let mut table = Table::new(&["KIND", "VERDICT", "SAVED", "AGE", "EVIDENCE"]);
    for report in reports {
        let verdict = Verdict::of(&report.tally);
        table.row([
            cell(report.subject().qualified_kind()),
            verdict.tone().cell(verdict.as_str()),
            cell(report.tally.writes_saved),
            cell(report.creation_timestamp().map(|created| age(created.0)).unwrap_or_default()),
            cell(Verdict::evidence(&report.tally)),
        ]);
    }
    printer.table(table);
    for report in reports {
        report.tally.print(&report.subject(), printer);
        if report.tally.findings.is_empty() {
            printer.clean(&report.subject(), &Detail::default());
        }
    }
}

fn summary(report: &StatusReport) -> Value {
    let mut summary = json!(report.tally);
    let rest = json!({
        "findings": report.tally.finding_count(),
        "verdict": Verdict::of(&report.tally).as_str(),
        "evidence": Verdict::evidence(&report.tally),
        "since": report.creation_timestamp(),
    });
    json_patch::merge(&mut summary, &rest);
    json_patch::merge(&mut summary, &json!(report.subject()));
    summary
}

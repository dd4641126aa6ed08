//! `report`: what the installed webhook has found, and whether each kind is safe to enforce.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use kube::api::{DeleteParams, ListParams};
use kube::{Api, ResourceExt};
use serde_json::{Value, json};

use super::audit::stored::{Judged, StoredObjects};
use super::kind_name::{names_kind, suggestion};
use crate::cluster::connect::{ClusterArgs, describe};
use crate::report::output::{Detail, OutputArgs, Printer, Table, cell, counted, printable};
use crate::report::tally::age;
use crate::report::{StatusReport, Verdict};
use crate::rules::RuleSet;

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

pub(super) async fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let client = args.cluster.client().await?;
    let api = Api::<StatusReport>::all(client.clone());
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
        return printer.finish(&Value::Null);
    }
    let objects = StoredObjects::new(client, rules, &mut printer).await?;
    let mut kinds = Vec::new();
    for report in reports {
        let judged = objects.judge(&report.subject()).await;
        let modes =
            if judged.modes.is_empty() { report.tally.mode.into_iter().collect() } else { judged.modes.clone() };
        let mode = modes.iter().map(|mode| mode.as_str()).collect::<Vec<_>>().join(", ");
        let (verdict, evidence) = Verdict::of(&report.tally, &judged.stored);
        kinds.push(Kind { report, judged, verdict, evidence, mode });
    }
    kinds.sort_by_key(|kind| (kind.verdict, kind.report.subject()));
    print(&kinds, &mut printer);
    printer.finish(&json!({"kinds": kinds.iter().map(summary).collect::<Vec<_>>()}))
}

struct Kind {
    report: StatusReport,
    judged: Judged,
    verdict: Verdict,
    evidence: String,
    mode: String,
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
    Ok(reports)
}

fn print(kinds: &[Kind], printer: &mut Printer) {
    if kinds.is_empty() {
        let text = "No reports yet. One appears soon after a kind's status is written; if none does, run \
                    `status-guard doctor`.";
        printer.paragraph(text, 0);
    }
    let mut table = Table::new(&["KIND", "MODE", "VERDICT", "SAVED", "AGE", "EVIDENCE"]);
    for Kind { report, verdict, evidence, mode, .. } in kinds {
        table.row([
            cell(report.subject().qualified_kind()),
            cell(mode),
            verdict.tone().cell(verdict.as_str()),
            cell(report.tally.writes_saved),
            cell(report.creation_timestamp().map(|created| age(created.0)).unwrap_or_default()),
            cell(evidence),
        ]);
    }
    printer.table(table);
    for Kind { report, judged, .. } in kinds {
        let mut tally = report.tally.clone();
        tally.merge(judged.tally.clone());
        tally.print(&report.subject(), printer);
        if tally.findings.is_empty() {
            printer.clean(&report.subject(), &Detail::default());
        }
    }
}

fn summary(Kind { report, judged, verdict, evidence, mode }: &Kind) -> Value {
    let mut summary = json!(report.tally);
    let rest = json!({
        "findings": report.tally.finding_count(),
        "verdict": verdict.as_str(),
        "evidence": evidence,
        "mode": mode,
        "objects": judged.stored.objects,
        "since": report.creation_timestamp(),
    });
    json_patch::merge(&mut summary, &rest);
    json_patch::merge(&mut summary, &json!(report.subject()));
    summary
}

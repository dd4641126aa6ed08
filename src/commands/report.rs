//! `report`: what the installed webhook has found, and whether each kind is safe to enforce.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use kube::api::{DeleteParams, ListParams};
use kube::{Api, ResourceExt};
use serde_json::{Value, json};

use crate::client::kinds::{Kind, resolve};
use crate::client::request::send;
use crate::commands::audit::Inspector;
use crate::commands::flags::{GuardArgs, JudgeArgs, OutputArgs};
use crate::commands::installed::Cluster;
use crate::engine::rules::RuleSet;
use crate::model::status::ObjectRef;
use crate::model::text::{counted, printable, suggestion};
use crate::report::findings::{Source, StoredCounts, Verdict};
use crate::report::output::{Format, Printer, Table, Tone, age, cell, merged};
use crate::server::controllers::reports::StatusReport;

/// Show its findings, and whether each kind is safe to enforce
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  status-guard report
  status-guard report widgets.example.test -o json
  status-guard report --fail-on deny    # exit 1 only if Enforce denies something
  status-guard report widgets --reset   # start afresh, after fixing its controller

Exit code: 0 when clean, 1 with findings, 2 on an error.")]
pub(crate) struct Args {
    /// Only these kinds, such as Widget or widgets.example.test
    #[arg(value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<String>,

    /// Delete the reports instead of showing them
    #[arg(long, conflicts_with_all = ["output", "fail_on"])]
    reset: bool,

    #[command(flatten)]
    guard: GuardArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) async fn run(args: &Args, rules: Arc<RuleSet>) -> Result<ExitCode> {
    let client = args.guard.cluster.client().await?;
    let api = Api::<StatusReport>::all(client.clone());
    let mut reports = match send(api.list(&ListParams::default())).await {
        Err(error) if error.code() == Some(404) => {
            bail!(
                "this cluster has no StatusReport CRD: install the chart, or run `status-guard audit`, which needs nothing"
            )
        }
        listed => listed.context("cannot list the reports")?.items,
    };
    let cluster = Cluster::load(client, rules, &JudgeArgs::default(), &args.guard).await?;
    select(&mut reports, &args.kinds, &cluster)?;
    let mut printer = args.output.printer(&cluster.engine.rules);
    if args.reset {
        for name in reports.iter().map(ResourceExt::name_any) {
            send(api.delete(&name, &DeleteParams::default()))
                .await
                .with_context(|| format!("cannot delete the report {name}"))?;
        }
        printer.line(&format!("Reset {}.", counted(reports.len(), "report")));
        return printer.finish(&Value::Null);
    }
    cluster.skipped.iter().for_each(|problem| printer.skipped(problem.clone()));
    let (mut inspector, mut rows, mut waits) = (Inspector::new(&cluster, None), Vec::new(), Vec::new());
    for mut report in reports {
        let kind = cluster.kind(&report.subject());
        let stored = match kind {
            Some(kind) => inspector.count(kind, &mut report.tally).await,
            None => StoredCounts::default(),
        };
        waits.extend(kind.and_then(|kind| inspector.take_waits(kind)));
        // Without the chart's values, the latest review is all that tells the mode.
        let is_known = cluster.guard.is_some() && !stored.modes.is_empty();
        let modes: Vec<_> = if is_known { stored.modes.iter().collect() } else { report.tally.mode.iter().collect() };
        let mode = modes.iter().map(|mode| mode.as_str()).collect::<Vec<_>>().join(", ");
        let (verdict, evidence) = Verdict::of(&report.tally, &stored);
        rows.push(Row { report, objects: stored.objects, verdict, evidence, mode });
    }
    rows.sort_by_key(|row| (row.verdict, row.report.subject()));
    print(&rows, &mut printer);
    if printer.format == Format::Html {
        printer.kind_waits(waits);
    }
    printer.finish(&json!({"kinds": rows.iter().map(summary).collect::<Vec<_>>()}))
}

struct Row {
    report: StatusReport,
    objects: u64,
    verdict: Verdict,
    evidence: String,
    mode: String,
}

fn select(reports: &mut Vec<StatusReport>, names: &[String], cluster: &Cluster) -> Result<()> {
    // A report outlives its CRD.
    let kind = |id: ObjectRef| cluster.kind(&id).cloned().unwrap_or_else(|| Kind::new(&id.group, "", &id.kind, None));
    let kinds: Vec<_> = reports.iter().map(|report| kind(report.subject())).collect();
    if let Some(name) = names.iter().find(|name| resolve(&[name], &kinds).is_err()) {
        bail!(
            "there is no report for `{}`{}",
            printable(name),
            suggestion(name, kinds.iter().map(|it| it.resource.plural.as_str()))
        );
    }
    let wanted = resolve(names, &kinds)?;
    reports.retain(|report| names.is_empty() || wanted.iter().any(|kind| kind.id == report.subject()));
    Ok(())
}

fn print(rows: &[Row], printer: &mut Printer) {
    if rows.is_empty() {
        let text = "No reports yet. One appears soon after a kind's status is written; if none does, run \
                    `status-guard doctor`.";
        printer.paragraph(text, 0);
    }
    let mut table = Table::new(&["KIND", "MODE", "VERDICT", "SAVED", "AGE", "EVIDENCE"]);
    for Row { report, verdict, evidence, mode, .. } in rows {
        let tone = match verdict {
            Verdict::WouldDeny => Tone::Bad,
            Verdict::WouldChangeMeaning => Tone::Changed,
            Verdict::NotExercised => Tone::Caution,
            Verdict::SafeToEnforce => Tone::Good,
        };
        let (kind, age) =
            (report.subject().qualified_kind(), report.creation_timestamp().map(|created| age(created.0)));
        table.row([
            cell(kind),
            cell(mode),
            tone.cell(verdict.as_str()),
            cell(report.tally.writes_saved),
            cell(age.unwrap_or_default()),
            cell(evidence),
        ]);
    }
    printer.table(table);
    for Row { report, .. } in rows {
        printer.tally(&report.subject(), &report.tally);
        if report.tally.findings.is_empty() {
            printer.clean(&report.subject(), &Source::default());
        }
    }
}

fn summary(Row { report, objects, verdict, evidence, mode }: &Row) -> Value {
    let rest = json!({
        "findings": report.tally.finding_count(),
        "verdict": verdict.as_str(),
        "evidence": evidence,
        "mode": mode,
        "objects": objects,
        "since": report.creation_timestamp(),
    });
    merged([json!(report.tally), rest, json!(report.subject())])
}

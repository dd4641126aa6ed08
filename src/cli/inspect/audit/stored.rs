//! Judges the stored objects of the kinds in a report.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use kube::Client;
use kube::api::ListParams;

use super::children::ChildKinds;
use super::pages::Pages;
use super::{Audit, Selection, kinds};
use crate::cli::files::JudgeArgs;
use crate::cli::inspect::judge::Judge;
use crate::cli::installed::Installed;
use crate::cluster::registration::Configuration;
use crate::policy::Mode;
use crate::report::output::{Printer, Subject};
use crate::report::tally::{Entry, Write};
use crate::report::{Stored, Tally};
use crate::rules::RuleSet;
use crate::status::Object;

pub(in crate::cli::inspect) struct StoredObjects {
    audit: Audit,
    /// Whether the chart's values were found, so that the mode in force is known.
    knows_modes: bool,
}

#[derive(Default)]
pub(in crate::cli::inspect) struct Judged {
    pub(in crate::cli::inspect) stored: Stored,
    /// The sweeps that stay, which no write shows.
    pub(in crate::cli::inspect) tally: Tally,
    pub(in crate::cli::inspect) modes: BTreeSet<Mode>,
}

impl StoredObjects {
    pub(in crate::cli::inspect) async fn new(
        client: Client,
        rules: Arc<RuleSet>,
        printer: &mut Printer,
    ) -> Result<Self> {
        let (all_kinds, definitions) = kinds::discover(&client, printer).await?;
        let policies = kinds::installed_policies(&client, &all_kinds, rules.catalog(), printer).await;
        let guards = Configuration::all(&client).await.unwrap_or_default();
        let settings = guards.iter().find_map(|guard| Installed::of(guard).ok().flatten()).map(|it| it.settings());
        let judge =
            Judge::with_settings(&JudgeArgs::default(), settings.unwrap_or_default(), rules, policies, definitions)?;
        let audit =
            Audit { client, all_kinds, selection: Selection::default(), judge, ignored: Vec::new(), max_rows: 0 };
        Ok(Self { audit, knows_modes: settings.is_some() })
    }

    pub(in crate::cli::inspect) async fn judge(&self, subject: &Subject) -> Judged {
        let (audit, mut judged, mut child_kinds) = (&self.audit, Judged::default(), ChildKinds::default());
        let Some(kind) = audit.all_kinds.iter().find(|kind| kind.subject == *subject) else { return judged };
        let mut pages = Pages::new(&audit.client, kind.path(None), ListParams::default());
        while let Some(page) = pages.next().await.unwrap_or_else(|error| {
            judged.stored.failure = Some(error.to_string());
            None
        }) {
            for object in page.iter().flat_map(|raw| serde_json::from_str::<Object<'_>>(raw.get())) {
                child_kinds.read_for(audit, &object).await;
                let outcome = audit.judge.at_rest(&object, &child_kinds.children);
                let write = Write { subject: &Subject::of(&object), writer: "(stored)", now: jiff::Timestamp::now() };
                let mut is_rewritten = outcome.changes_meaning;
                for finding in &outcome.findings {
                    let stays_swept = finding.rule == "not-reassessed";
                    is_rewritten |= stays_swept;
                    if stays_swept {
                        judged.tally.record(Entry::once(finding.rule, finding.action, &finding.message, write));
                    }
                }
                judged.stored.objects += 1;
                judged.stored.denied += u64::from(outcome.would_deny());
                judged.stored.rewritten += u64::from(is_rewritten);
                judged.modes.extend(self.knows_modes.then_some(outcome.mode));
            }
        }
        judged
    }
}

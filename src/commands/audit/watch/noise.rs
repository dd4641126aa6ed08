//! Counts stored writes, and ranks who makes them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use indicatif::HumanBytes;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::status::ObjectRef;
use crate::report::output::{Printer, Table, cell};

const MAX_FIELDS: usize = 32;
/// A policy cannot name a longer path.
const MAX_PATH_BYTES: usize = 1024;
const FIELDS_SHOWN: usize = 3;
/// A ranking that reaches this size drops its quieter half.
const MAX_RANKED: usize = 20_000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Noise {
    pub(super) writes: u64,
    pub(super) writes_saved: u64,
    pub(super) bytes: u64,
    pub(super) bytes_saved: u64,
    #[serde(skip)]
    /// By path, and whether only a list's order changed.
    fields: BTreeMap<(String, bool), u64>,
}

/// One stored write.
pub(super) struct StoredWrite {
    pub(super) fields: BTreeSet<(String, bool)>,
    /// The size of the object, all of which is written to etcd and sent to each watcher.
    pub(super) bytes: u64,
    pub(super) is_saved: bool,
}

impl Noise {
    pub(super) fn add(&mut self, write: &StoredWrite) {
        self.writes += 1;
        self.writes_saved += u64::from(write.is_saved);
        self.bytes += write.bytes;
        self.bytes_saved += if write.is_saved { write.bytes } else { 0 };
        for field in write.fields.iter().filter(|(path, _)| path.len() <= MAX_PATH_BYTES) {
            if self.fields.len() < MAX_FIELDS || self.fields.contains_key(field) {
                *self.fields.entry(field.clone()).or_default() += 1;
            }
        }
    }
}

/// Stored writes by kind, object or writer. The writer is empty in the first two.
#[derive(Default)]
pub(super) struct Ranking(BTreeMap<(ObjectRef, String), Noise>);

impl Ranking {
    pub(super) fn count(&mut self, subject: &ObjectRef, writer: &str, write: &StoredWrite) {
        let key = (subject.clone(), writer.to_owned());
        if self.0.len() >= MAX_RANKED && !self.0.contains_key(&key) {
            self.drop_quieter_half();
        }
        self.0.entry(key).or_default().add(write);
    }

    fn drop_quieter_half(&mut self) {
        let mut entries: Vec<_> = std::mem::take(&mut self.0).into_iter().collect();
        entries.sort_by_key(|(_, noise)| Reverse(noise.writes));
        self.0 = entries.into_iter().take(MAX_RANKED / 2).collect();
    }

    /// Each subject's writes.
    pub(super) fn each(&self) -> impl Iterator<Item = (&ObjectRef, u64)> {
        self.0.iter().map(|((subject, _), noise)| (subject, noise.writes))
    }

    /// Prints the noisiest under the column title `what`, and returns them as JSON.
    pub(super) fn print(&self, what: &str, window: Duration, max_rows: usize, printer: &mut Printer) -> Value {
        let mut ranked: Vec<_> = self.0.iter().collect();
        ranked.sort_by_key(|(_, noise)| Reverse(noise.writes));
        let mut table = Table::new(&[what, "WRITES/MIN", "WRITES", "SAVED", "BYTES", "WHAT CHANGES"]);
        let mut entries = Vec::new();
        for ((subject, writer), noise) in ranked.into_iter().take(max_rows) {
            let writes = f64::from(u32::try_from(noise.writes).unwrap_or(u32::MAX));
            let rate = (writes * 600.0 / window.as_secs_f64().max(0.001)).round() / 10.0;
            let mut fields: Vec<_> = noise.fields.iter().collect();
            fields.sort_by_key(|(_, count)| Reverse(**count));
            let mut shown: Vec<_> = fields
                .iter()
                .take(FIELDS_SHOWN)
                .map(|((path, is_order), _)| if *is_order { format!("the order of {path}") } else { path.clone() })
                .collect();
            shown.extend((fields.len() > FIELDS_SHOWN).then(|| format!("{} more", fields.len() - FIELDS_SHOWN)));
            let title = match (writer.is_empty(), subject.name.is_empty()) {
                (false, _) => format!("{writer} on {}", subject.kind),
                (true, true) => subject.qualified_kind(),
                (true, false) => subject.title(),
            };
            table.row([
                cell(title),
                cell(format!("{rate:.1}")),
                cell(noise.writes),
                cell(noise.writes_saved),
                cell(HumanBytes(noise.bytes)),
                cell(shown.join(", ")),
            ]);

            let fields = fields.iter().map(|((path, is_order), writes)| {
                merged([json!({"path": path, "writes": writes, "orderOnly": is_order.then_some(true)})])
            });
            entries.push(merged([
                json!(subject),
                json!(noise),
                json!({"writer": (!writer.is_empty()).then_some(writer), "writesPerMinute": rate, "fields": fields.collect::<Value>()}),
            ]));
        }
        if !table.is_empty() {
            printer.gap();
            printer.table(table);
        }
        entries.into()
    }
}

/// One JSON object with the fields of all `parts`, except those that are null.
pub(super) fn merged<const N: usize>(parts: [Value; N]) -> Value {
    let mut all = json!({});
    for part in parts {
        json_patch::merge(&mut all, &part);
    }
    all
}

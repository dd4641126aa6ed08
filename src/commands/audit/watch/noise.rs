//! Counts stored writes, and ranks who makes them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use indicatif::HumanBytes;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::status::ObjectRef;
use crate::report::output::{Printer, Table, cell, merged};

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

impl Noise {
    /// One stored write. `bytes` is the object's size, all of which is written to etcd and sent to each watcher.
    pub(super) fn of_write(fields: BTreeSet<(String, bool)>, bytes: u64, is_saved: bool) -> Self {
        let fields = fields.into_iter().filter(|(path, _)| path.len() <= MAX_PATH_BYTES).map(|it| (it, 1)).collect();
        Self { writes: 1, writes_saved: is_saved.into(), bytes, bytes_saved: if is_saved { bytes } else { 0 }, fields }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.writes += other.writes;
        self.writes_saved += other.writes_saved;
        self.bytes += other.bytes;
        self.bytes_saved += other.bytes_saved;
        for (field, writes) in &other.fields {
            if self.fields.len() < MAX_FIELDS || self.fields.contains_key(field) {
                *self.fields.entry(field.clone()).or_default() += writes;
            }
        }
    }
}

/// Stored writes by kind, object or writer. The writer is empty in the first two.
#[derive(Default)]
pub(super) struct Ranking(BTreeMap<(ObjectRef, String), Noise>);

impl Ranking {
    pub(super) fn count(&mut self, subject: &ObjectRef, writer: &str, write: &Noise) {
        let key = (subject.clone(), writer.to_owned());
        if self.0.len() >= MAX_RANKED && !self.0.contains_key(&key) {
            let mut entries: Vec<_> = std::mem::take(&mut self.0).into_iter().collect();
            entries.sort_by_key(|(_, noise)| Reverse(noise.writes));
            self.0 = entries.into_iter().take(MAX_RANKED / 2).collect();
        }
        self.0.entry(key).or_default().add(write);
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

//! Counts stored writes, and ranks who makes them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use crate::model::status::ObjectRef;
use crate::report::output::{Printer, Table, cell};

const MAX_FIELDS: usize = 32;
/// A policy takes no longer one.
const MAX_PATH_BYTES: usize = 1024;
const FIELDS_SHOWN: usize = 3;
/// Past this, the quieter half is forgotten.
const MAX_RANKED: usize = 20_000;

#[derive(Default)]
struct Noise {
    writes: u64,
    saved: u64,
    bytes: u64,
    bytes_saved: u64,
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
    fn commonest_fields(&self) -> Vec<(&(String, bool), &u64)> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|(_, count)| Reverse(**count));
        fields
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
        let noise = self.0.entry(key).or_default();
        noise.writes += 1;
        noise.saved += u64::from(write.is_saved);
        noise.bytes += write.bytes;
        noise.bytes_saved += if write.is_saved { write.bytes } else { 0 };
        for field in write.fields.iter().filter(|(path, _)| path.len() <= MAX_PATH_BYTES) {
            if noise.fields.len() < MAX_FIELDS || noise.fields.contains_key(field) {
                *noise.fields.entry(field.clone()).or_default() += 1;
            }
        }
    }

    fn drop_quieter_half(&mut self) {
        let mut entries: Vec<_> = std::mem::take(&mut self.0).into_iter().collect();
        entries.sort_by_key(|(_, noise)| Reverse(noise.writes));
        self.0 = entries.into_iter().take(MAX_RANKED / 2).collect();
    }

    /// All writes, and those that the guard would save.
    pub(super) fn totals(&self) -> (u64, u64) {
        self.0.values().fold((0, 0), |(writes, saved), noise| (writes + noise.writes, saved + noise.saved))
    }

    pub(super) fn bytes(&self) -> (u64, u64) {
        self.0.values().fold((0, 0), |(bytes, saved), noise| (bytes + noise.bytes, saved + noise.bytes_saved))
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
            let fields = noise.commonest_fields();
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
                cell(noise.saved),
                cell(HumanBytes(noise.bytes)),
                cell(shown.join(", ")),
            ]);

            let field = |((path, is_order), writes): &(&(String, bool), &u64)| {
                let mut field = json!({"path": path, "writes": writes});
                json_patch::merge(&mut field, &json!({"orderOnly": is_order.then_some(true)}));
                field
            };
            let mut entry = json!({
                "writes": noise.writes, "writesPerMinute": rate, "writesSaved": noise.saved, "bytes": noise.bytes,
                "bytesSaved": noise.bytes_saved, "fields": fields.iter().map(field).collect::<Vec<_>>(),
            });
            json_patch::merge(&mut entry, &json!(subject));
            json_patch::merge(&mut entry, &json!({"writer": Some(writer).filter(|writer| !writer.is_empty())}));
            entries.push(entry);
        }
        if !table.is_empty() {
            printer.gap();
            printer.table(table);
        }
        entries.into()
    }
}

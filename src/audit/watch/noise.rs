//! Counts stored writes, and ranks who makes them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};

use crate::output::{Printer, Table, cell};
use crate::status::ObjectRef;
use crate::text::one_line;

const MAX_FIELDS: usize = 32;
const FIELDS_SHOWN: usize = 3;
/// Past this, the quieter half is forgotten.
const MAX_RANKED: usize = 20_000;

#[derive(Default)]
struct Noise {
    writes: u64,
    saved: u64,
    fields: BTreeMap<String, u64>,
}

impl Noise {
    fn commonest_fields(&self) -> Vec<(&String, &u64)> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|(_, count)| Reverse(**count));
        fields
    }
}

/// Stored writes by kind, object or writer. The writer is empty in the first two.
#[derive(Default)]
pub(super) struct Ranking(BTreeMap<(ObjectRef, String), Noise>);

impl Ranking {
    pub(super) fn count(&mut self, subject: &ObjectRef, writer: &str, fields: &BTreeSet<&str>, is_saved: bool) {
        let key = (subject.clone(), writer.to_owned());
        if self.0.len() >= MAX_RANKED && !self.0.contains_key(&key) {
            self.drop_quieter_half();
        }
        let noise = self.0.entry(key).or_default();
        noise.writes += 1;
        noise.saved += u64::from(is_saved);
        for field in fields.iter().map(|field| one_line(field, 120)) {
            if noise.fields.len() < MAX_FIELDS || noise.fields.contains_key(&field) {
                *noise.fields.entry(field).or_default() += 1;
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

    /// Prints the noisiest under the column title `what`, and returns them as JSON.
    pub(super) fn print(&self, what: &str, window: Duration, max_rows: usize, printer: &mut Printer) -> Value {
        let mut ranked: Vec<_> = self.0.iter().collect();
        ranked.sort_by_key(|(_, noise)| Reverse(noise.writes));
        let mut table = Table::new(&[what, "WRITES/MIN", "WRITES", "SAVED", "WHAT CHANGES"]);
        let mut entries = Vec::new();
        for ((subject, writer), noise) in ranked.into_iter().take(max_rows) {
            let writes = f64::from(u32::try_from(noise.writes).unwrap_or(u32::MAX));
            let rate = (writes * 600.0 / window.as_secs_f64().max(0.001)).round() / 10.0;
            let fields = noise.commonest_fields();
            let mut shown: Vec<_> = fields.iter().take(FIELDS_SHOWN).map(|(field, _)| (*field).clone()).collect();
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
                cell(shown.join(", ")),
            ]);

            let fields: Vec<_> = fields.iter().map(|(path, writes)| json!({"path": path, "writes": writes})).collect();
            let mut entry =
                json!({"writes": noise.writes, "writesPerMinute": rate, "writesSaved": noise.saved, "fields": fields});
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

//! The format for people: colours, and tables that fit the terminal.

use anstyle::{AnsiColor, Style};
use comfy_table::{Cell, Color, ColumnConstraint, ContentArrangement, presets};
use jiff::Timestamp;

use crate::model::text::printable;
use crate::policy::Action;

const GAP: u16 = 2;
const INDENT: u16 = 4;
/// A sentence in a narrower column is hard to read, so it goes under its row instead.
const MIN_LAST_COLUMN: usize = 40;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

#[derive(Clone, Copy, Debug)]
pub(crate) enum Tone {
    Good,
    Caution,
    Changed,
    Bad,
}

impl Tone {
    pub(crate) fn of(action: Action) -> Self {
        match action {
            Action::Deny => Self::Bad,
            Action::Repair => Self::Changed,
            Action::Warn | Action::Ignore => Self::Caution,
        }
    }

    fn colors(self) -> (AnsiColor, Color) {
        match self {
            Self::Good => (AnsiColor::Green, Color::DarkGreen),
            Self::Caution => (AnsiColor::Yellow, Color::DarkYellow),
            Self::Changed => (AnsiColor::Cyan, Color::DarkCyan),
            Self::Bad => (AnsiColor::Red, Color::DarkRed),
        }
    }

    pub(crate) fn paint(self, text: &str) -> String {
        paint(self.colors().0.on_default(), text)
    }

    pub(crate) fn cell(self, text: impl std::fmt::Display) -> Cell {
        cell(text).fg(self.colors().1)
    }
}

pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub(crate) fn cell(text: impl std::fmt::Display) -> Cell {
    Cell::new(printable(&text.to_string()))
}

/// CI servers take a line that starts with `::`, or has `##[`, for a command, and users' text can be there.
pub(super) fn without_commands(text: &str) -> String {
    let line =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen("::", r"\::", 1) } else { line.to_owned() };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n").replace("##[", r"##\[")
}

/// `COLUMNS`, or the terminal's width. Output to a pipe has none, and keeps one row on one line.
pub(crate) fn terminal_width() -> Option<u16> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    asked.or_else(|| comfy_table::Table::new().width()).filter(|width| *width >= 20)
}

/// The time since `then` in one unit, as kubectl shows it.
pub(crate) fn age(then: Timestamp) -> String {
    match Timestamp::now().duration_since(then).as_secs().max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..7200 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// Short columns, and a last one that may hold a sentence.
pub(crate) struct Table(Vec<Vec<Cell>>);

impl Table {
    pub(crate) fn new(header: &[&str]) -> Self {
        Self(vec![header.iter().map(|title| cell(title).add_attribute(comfy_table::Attribute::Dim)).collect()])
    }

    pub(crate) fn row(&mut self, cells: impl Into<Vec<Cell>>) {
        self.0.push(cells.into());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    pub(super) fn render(self, width: Option<u16>) -> String {
        let mut table = borderless(self.0.clone(), width);
        let mut widths = table.column_max_content_widths();
        let last = usize::from(widths.pop().unwrap_or_default());
        let short: usize = widths.iter().map(|width| usize::from(*width) + usize::from(GAP)).sum();
        if width.is_some_and(|width| short + last.min(MIN_LAST_COLUMN) > usize::from(width)) {
            return self.stacked(&widths, short, width);
        }
        table.set_constraints(widths.iter().map(|_| ColumnConstraint::ContentWidth));
        table.trim_fmt()
    }

    fn stacked(self, widths: &[u16], short: usize, width: Option<u16>) -> String {
        let aligned = width.is_some_and(|width| short <= usize::from(width) + usize::from(GAP));
        let mut parts = Vec::new();
        for (position, mut cells) in self.0.into_iter().enumerate() {
            let sentence = cells.pop().map(|cell| cell.content()).filter(|text| position > 0 && !text.is_empty());
            if aligned {
                let mut row = borderless(vec![cells], None);
                let padded = widths.iter().map(|width| comfy_table::Width::Fixed(width.saturating_add(GAP)));
                row.set_constraints(padded.map(ColumnConstraint::Absolute));
                parts.push(row.trim_fmt());
            } else {
                let words: Vec<_> = cells.iter().map(Cell::content).collect();
                parts.push(wrap(&words.join("  "), 0, width));
            }
            parts.extend(sentence.map(|sentence| wrap(&sentence, INDENT, width)));
        }
        parts.join("\n")
    }
}

/// One paragraph of text, indented and broken to fit.
pub(super) fn wrap(text: &str, indent: u16, width: Option<u16>) -> String {
    let mut table = borderless(vec![vec![cell(text)]], width);
    for column in table.column_iter_mut() {
        column.set_padding((indent, 0));
    }
    table.trim_fmt()
}

fn borderless(rows: Vec<Vec<Cell>>, width: Option<u16>) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    // Colour is always written, and stripped later where it is not wanted.
    table.load_style(presets::NOTHING).force_no_tty().enforce_styling().style_text_only();
    if let Some(width) = width {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    }
    table.add_rows(rows);
    let count = table.column_count();
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, if index + 1 == count { 0 } else { GAP }));
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(width: Option<u16>) -> String {
        let mut table = Table::new(&["OBJECT", "RULE", "MESSAGE"]);
        table.row([
            cell("demo/a"),
            Tone::Bad.cell("stale-condition"),
            cell("one two three four five ".repeat(3).trim()),
        ]);
        table.row([cell("b\u{1b}"), cell("x"), cell("short")]);
        anstream::adapter::strip_str(&table.render(width)).to_string()
    }

    #[test]
    fn a_pipe_gets_one_line_a_row() {
        assert_eq!(rendered(None).lines().nth(2), Some(r"b\u{1b}  x                short"));
    }

    #[test]
    fn every_width_is_kept_and_no_word_is_lost() {
        for width in 20..110 {
            let text = rendered(Some(width));
            assert!(text.lines().all(|line| line.len() <= usize::from(width)), "{width}:\n{text}");
            assert_eq!(text.matches("three").count(), 3, "{width}:\n{text}");
            assert!(text.contains("stale-condition"), "{width}:\n{text}");
        }
    }
}

//! Builds values and their lines from the YAML parser's events.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::lines::{Inside, Lines};
use super::{Document, Syntax, SyntaxError, scalar};

/// The JSON parser's limit.
const MAX_DEPTH: usize = 128;
/// Anchors and aliases may copy this many times the text's size, which stops an alias bomb.
const MAX_EXPANSION: usize = 100;
/// What a value costs besides its text.
const NODE_WEIGHT: usize = 8;

pub(super) fn read(text: &str, first_line: usize, take: &mut dyn FnMut(Document)) -> Result<(), SyntaxError> {
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        lines_before: first_line - 1,
        anchors: HashMap::new(),
        weight: 0,
        allowance: text.len().saturating_mul(MAX_EXPANSION).min(text.len().saturating_add(16 << 20)),
        deepest: 0,
    };
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(()),
            (event, line) if event.is_node() => {
                let Parsed { value, lines } = reader.node(event, line, 0)?;
                take(Document { value, line, syntax: Syntax::Yaml(lines) });
            }
            _ => {}
        }
    }
}

#[derive(Clone)]
struct Parsed {
    value: Value,
    lines: Lines,
}

struct Anchored {
    node: Parsed,
    weight: usize,
    height: usize,
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    lines_before: usize,
    anchors: HashMap<usize, Anchored>,
    /// The size of all that has been built.
    weight: usize,
    /// How much more may be copied.
    allowance: usize,
    /// The greatest depth reached inside the node being built.
    deepest: usize,
}

impl<'a> YamlReader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, usize), SyntaxError> {
        loop {
            match self.parser.next_event() {
                Some(Ok((Event::Comment(..), _))) => {}
                Some(Ok((event, span))) => return Ok((event, self.lines_before + span.start.line())),
                Some(Err(error)) => {
                    let line = self.lines_before + error.marker().line();
                    return Err(SyntaxError::new(line, format!("invalid YAML: {}", error.info())));
                }
                None => return Ok((Event::StreamEnd, self.lines_before + 1)),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Parsed, SyntaxError> {
        let (anchor, weight_before) = (event.anchor_id(), self.weight);
        let deepest_outside = std::mem::take(&mut self.deepest);
        self.reach(depth, line)?;
        self.weight += NODE_WEIGHT;
        let node = match event {
            Event::Scalar(text, style, _, tag) => {
                self.weight += text.len();
                Parsed { value: scalar_value(&text, style, tag.as_deref()), lines: Lines::leaf(line) }
            }
            Event::SequenceStart(..) => self.list(line, depth)?,
            Event::MappingStart(..) => self.map(line, depth)?,
            Event::Alias(anchor) => self.alias(anchor, line, depth)?,
            _ => return Err(SyntaxError::new(line, "invalid YAML: expected a value")),
        };
        if let Some(anchor) = anchor {
            let weight = self.weight - weight_before;
            self.spend(weight, line)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), weight, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, line: usize, depth: usize) -> Result<Parsed, SyntaxError> {
        let Some(Anchored { node, weight, height }) = self.anchors.get(&anchor) else {
            return Err(SyntaxError::new(line, "an alias refers to the value that holds it"));
        };
        let (mut node, weight, height) = (node.clone(), *weight, *height);
        self.reach(depth + height, line)?;
        self.spend(weight, line)?;
        self.weight += weight;
        node.lines.line = line;
        Ok(node)
    }

    fn reach(&mut self, depth: usize, line: usize) -> Result<(), SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::new(line, format!("nested deeper than {MAX_DEPTH} levels")));
        }
        self.deepest = self.deepest.max(depth);
        Ok(())
    }

    fn spend(&mut self, weight: usize, line: usize) -> Result<(), SyntaxError> {
        let left = self.allowance.checked_sub(weight);
        self.allowance = left.ok_or_else(|| SyntaxError::new(line, "aliases make the document too large"))?;
        Ok(())
    }

    fn list(&mut self, line: usize, depth: usize) -> Result<Parsed, SyntaxError> {
        let (mut values, mut lines) = (Vec::new(), Vec::new());
        loop {
            let (event, entry_line) = self.next()?;
            if matches!(event, Event::SequenceEnd) {
                return Ok(Parsed { value: Value::Array(values), lines: Lines { line, inside: Inside::List(lines) } });
            }
            let entry = self.node(event, entry_line, depth + 1)?;
            values.push(entry.value);
            lines.push(entry.lines);
        }
    }

    fn map(&mut self, line: usize, depth: usize) -> Result<Parsed, SyntaxError> {
        let (mut values, mut lines) = (Map::new(), BTreeMap::<String, Lines>::new());
        let mut merged = Vec::new();
        loop {
            let (event, key_line) = self.next()?;
            if matches!(event, Event::MappingEnd) {
                break;
            }
            let is_merge = event.scalar() == Some(("<<", ScalarStyle::Plain));
            let key = key_text(self.node(event, key_line, depth + 1)?.value, key_line)?;
            let (event, value_line) = self.next()?;
            let entry = self.node(event, value_line, depth + 1)?;
            if is_merge {
                merged.push((key_line, entry.value));
            } else if let Some(first) = lines.get(&key) {
                return Err(repeated_key(&key, key_line, first.line, depth));
            } else {
                lines.insert(key.clone(), Lines { line: key_line, ..entry.lines });
                values.insert(key, entry.value);
            }
        }
        for (merge_line, source) in merged {
            for (key, value) in merge_entries(source, merge_line)? {
                lines.entry(key.clone()).or_insert(Lines::leaf(merge_line));
                values.entry(key).or_insert(value);
            }
        }
        Ok(Parsed { value: Value::Object(values), lines: Lines { line, inside: Inside::Map(lines) } })
    }
}

fn scalar_value(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("bool" | "int" | "float" | "null")),
        None => style == ScalarStyle::Plain,
    };
    if is_typed { scalar::resolve(text) } else { text.into() }
}

fn key_text(key: Value, line: usize) -> Result<String, SyntaxError> {
    match key {
        Value::String(text) => Ok(text),
        Value::Bool(_) | Value::Number(_) => Ok(key.to_string()),
        _ => Err(SyntaxError::new(line, "a key must be a string")),
    }
}

fn repeated_key(key: &str, line: usize, first_line: usize, depth: usize) -> SyntaxError {
    let key: String = key.escape_debug().take(80).collect();
    let hint = if depth == 0 { "; is a `---` missing between two documents?" } else { "" };
    SyntaxError::new(line, format!("the key `{key}` is already on line {first_line}{hint}"))
}

/// The entries that a `<<` key brings in, those that win first.
fn merge_entries(source: Value, line: usize) -> Result<Vec<(String, Value)>, SyntaxError> {
    let maps = if let Value::Array(maps) = source { maps } else { vec![source] };
    let mut entries = Vec::new();
    for map in maps {
        let Value::Object(map) = map else { return Err(SyntaxError::new(line, "`<<` takes a map, or a list of maps")) };
        entries.extend(map);
    }
    Ok(entries)
}

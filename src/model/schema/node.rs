//! A structural schema, cut down to the keywords that decide whether a value is stored.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::cel;
use super::pattern::Pattern;
use crate::model::text::one_line;

/// Starts the `title` of each part of a schema that the guard has added or changed.
pub(crate) const WIDENED_TITLE: &str = "status-guard ";

/// A type's name, and whether a value has it.
pub(super) type Type = (&'static str, fn(&Value) -> bool);

const INT_OR_STRING: Type = ("int-or-string", |value| value.is_i64() || value.is_string());
const TYPES: [Type; 6] = [
    ("object", Value::is_object),
    ("array", Value::is_array),
    ("string", Value::is_string),
    ("integer", Value::is_i64),
    ("number", Value::is_number),
    ("boolean", Value::is_boolean),
];

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) value_type: Option<&'static Type>,
    pub(super) nullable: bool,
    pub(super) keeps_unknown_fields: bool,
    /// The guard has added or changed it.
    pub(super) is_widened: bool,
    /// Names a keyword or a CEL rule that applies to the whole value, and that we do not evaluate.
    pub(super) opaque: Option<Arc<str>>,
    /// Names a CEL rule that reads only some of the value's fields.
    pub(super) partly_read: Option<Arc<str>>,
    /// Sorted by name.
    pub(super) properties: Box<[(Box<str>, Node)]>,
    /// The schema of a list's entries or a map's values.
    pub(super) members: Option<Box<Node>>,
    pub(super) constraints: Vec<Constraint>,
}

#[derive(Clone, Debug)]
pub(super) enum Constraint {
    Required(Box<[Box<str>]>),
    OneOf(Box<[Value]>),
    Default(Value),
    /// Characters of a string, entries of a list or fields of an object.
    MinSize(u64),
    MaxSize(u64),
    Minimum(f64),
    Maximum(f64),
    Pattern(Box<Pattern>),
    DateTime,
    /// No two entries agree on these fields or, with none, are equal.
    UniqueBy(Box<[Box<str>]>),
}

impl Node {
    /// A schema that stores anything.
    pub(super) fn free() -> Self {
        Self { keeps_unknown_fields: true, ..Self::default() }
    }

    pub(super) fn read(schema: &Value) -> Self {
        let Some(keywords) = schema.as_object() else {
            return Self { opaque: Some("a schema that is no object".into()), ..Self::free() };
        };
        let is_widened = schema["title"].as_str().is_some_and(|title| title.starts_with(WIDENED_TITLE));
        let mut node = Self { is_widened, ..Self::default() };
        for (keyword, value) in keywords.iter().filter(|(keyword, _)| *keyword != cel::KEYWORD) {
            if node.read_keyword(keyword, value).is_none() && !has_no_effect(keyword, value, keywords) {
                node.opaque = Some(format!("the CRD's keyword `{}`", one_line(keyword, 40)).into());
            }
        }
        for rule in cel::rules(schema) {
            let mut paths = cel::fields_read(rule);
            // A rule that seems to read nothing is one that we have not understood.
            paths.extend(paths.is_empty().then(Vec::new));
            for path in &paths {
                node.mark_as_read(path, rule);
            }
        }
        node.constraints.shrink_to_fit();
        node
    }

    /// Notes that the CEL rule `rule` reads what is at `path` below this value.
    pub(super) fn mark_as_read(&mut self, path: &[&str], rule: &str) {
        let name = Some(format!("the CRD's CEL rule `{}`", one_line(rule, 48)).into());
        let field = path.first().and_then(|first| self.properties.iter_mut().find(|(name, _)| **name == **first));
        match field {
            Some((_, field)) => {
                field.mark_as_read(&path[1..], rule);
                self.partly_read = name;
            }
            None => self.opaque = name,
        }
    }

    /// A stored entry may break a CEL rule, and is then refused if any of its fields changes. So the rule covers them all.
    fn into_entry(mut self) -> Self {
        self.opaque = self.opaque.or_else(|| self.partly_read.clone());
        self.properties.iter_mut().for_each(|(_, field)| *field = std::mem::take(field).into_entry());
        self
    }

    /// `None` for a keyword that we do not evaluate.
    fn read_keyword(&mut self, keyword: &str, value: &Value) -> Option<()> {
        let (names, constraints) = (|| Deserialize::deserialize(value).ok(), &mut self.constraints);
        match (keyword, value.as_str()) {
            ("type", Some(wanted)) => self.value_type = Some(TYPES.iter().find(|(name, _)| *name == wanted)?),
            ("x-kubernetes-int-or-string", _) if value == true => self.value_type = Some(&INT_OR_STRING),
            ("nullable", _) => self.nullable = value.as_bool()?,
            ("x-kubernetes-preserve-unknown-fields", _) => self.keeps_unknown_fields = value.as_bool()?,
            ("items" | "additionalProperties", _) if value.is_object() => {
                self.members = Some(Box::new(Self::read(value).into_entry()));
            }
            ("properties", _) => {
                self.properties = value.as_object()?.iter().map(|(key, it)| (key[..].into(), Self::read(it))).collect();
                self.properties.sort_by(|(left, _), (right, _)| left.cmp(right));
            }
            ("required", _) => constraints.push(Constraint::Required(names()?)),
            ("enum", _) => constraints.push(Constraint::OneOf(value.as_array()?.as_slice().into())),
            ("default", _) => constraints.push(Constraint::Default(value.clone())),
            ("minLength" | "minItems" | "minProperties", _) => constraints.push(Constraint::MinSize(value.as_u64()?)),
            ("maxLength" | "maxItems" | "maxProperties", _) => constraints.push(Constraint::MaxSize(value.as_u64()?)),
            ("minimum", _) => constraints.push(Constraint::Minimum(value.as_f64()?)),
            ("maximum", _) => constraints.push(Constraint::Maximum(value.as_f64()?)),
            ("pattern", Some(source)) => constraints.push(Constraint::Pattern(Box::new(Pattern::new(source)))),
            ("format", Some("date-time")) => constraints.push(Constraint::DateTime),
            ("format", Some("int32")) => {
                constraints.extend([Constraint::Minimum(i32::MIN.into()), Constraint::Maximum(i32::MAX.into())]);
            }
            ("x-kubernetes-list-type", Some("set")) => constraints.push(Constraint::UniqueBy(Box::default())),
            ("x-kubernetes-list-map-keys", _) => constraints.push(Constraint::UniqueBy(names()?)),
            _ => return None,
        }
        Some(())
    }

    pub(super) fn default_value(&self) -> Option<&Value> {
        self.constraints.iter().find_map(|it| if let Constraint::Default(value) = it { Some(value) } else { None })
    }

    pub(super) fn property(&self, name: &str) -> Option<&Self> {
        let position = self.properties.binary_search_by(|(known, _)| known.as_ref().cmp(name)).ok()?;
        self.properties.get(position).map(|(_, node)| node)
    }
}

fn has_no_effect(keyword: &str, value: &Value, siblings: &Map<String, Value>) -> bool {
    match keyword {
        "description" | "title" | "example" | "externalDocs" | "x-kubernetes-map-type" | "x-kubernetes-list-type" => {
            true
        }
        "format" => matches!(value.as_str(), Some("" | "int64" | "double")),
        // Generators spell out int-or-string beside its extension.
        "anyOf" => {
            siblings.get("x-kubernetes-int-or-string") == Some(&Value::Bool(true))
                && *value == serde_json::json!([{"type": "integer"}, {"type": "string"}])
        }
        "x-kubernetes-int-or-string"
        | "x-kubernetes-embedded-resource"
        | "uniqueItems"
        | "exclusiveMinimum"
        | "exclusiveMaximum" => *value == Value::Bool(false),
        _ => false,
    }
}

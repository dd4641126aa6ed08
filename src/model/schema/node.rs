//! A structural schema, cut down to the keywords that decide whether a value is stored.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::cel;
use super::pattern::Pattern;
use crate::model::text::one_line;

const RULES: &str = "x-kubernetes-validations";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Type {
    #[default]
    Any,
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    IntegerOrString,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) value_type: Type,
    pub(super) nullable: bool,
    pub(super) keeps_unknown_fields: bool,
    /// Names a keyword or a CEL rule that we do not evaluate, and that has a say in all of the value.
    pub(super) opaque: Option<Arc<str>>,
    /// Names a CEL rule that reads only some of the value's fields.
    pub(super) partly_read: Option<Arc<str>>,
    /// Sorted by name.
    pub(super) properties: Box<[(Box<str>, Node)]>,
    /// The schema of a list's entries or a map's values.
    pub(super) members: Option<Box<Node>>,
    pub(super) constraints: Box<[Constraint]>,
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
        let mut node = Self::default();
        let mut constraints = Vec::new();
        for (keyword, value) in keywords.iter().filter(|(keyword, _)| *keyword != RULES) {
            let understood = node.read_structure(keyword, value)
                || read_constraint(keyword, value, keywords).map(|found| constraints.extend(found)).is_some();
            if !understood {
                node.opaque = Some(format!("the CRD's keyword `{}`", one_line(keyword, 40)).into());
            }
        }
        for rule in schema[RULES].as_array().into_iter().flatten() {
            let rule = rule["rule"].as_str().unwrap_or_default();
            let mut paths = cel::fields_read(rule);
            // A rule that seems to read nothing is one that we have not understood.
            paths.extend(paths.is_empty().then(Vec::new));
            for path in &paths {
                node.mark_as_read(path, rule);
            }
        }
        node.constraints = constraints.into();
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

    /// The API server excuses an entry that breaks a rule only while all of it is unchanged, so the whole entry counts.
    fn into_entry(mut self) -> Self {
        self.opaque = self.opaque.or_else(|| self.partly_read.clone());
        self.properties.iter_mut().for_each(|(_, field)| *field = std::mem::take(field).into_entry());
        self
    }

    fn read_structure(&mut self, keyword: &str, value: &Value) -> bool {
        match (keyword, value) {
            ("type", Value::String(name)) => match name.as_str() {
                "object" => self.value_type = Type::Object,
                "array" => self.value_type = Type::Array,
                "string" => self.value_type = Type::String,
                "integer" => self.value_type = Type::Integer,
                "number" => self.value_type = Type::Number,
                "boolean" => self.value_type = Type::Boolean,
                _ => return false,
            },
            ("x-kubernetes-int-or-string", Value::Bool(true)) => self.value_type = Type::IntegerOrString,
            ("nullable", Value::Bool(nullable)) => self.nullable = *nullable,
            ("x-kubernetes-preserve-unknown-fields", Value::Bool(keeps)) => self.keeps_unknown_fields = *keeps,
            ("items" | "additionalProperties", Value::Object(_)) => {
                self.members = Some(Box::new(Self::read(value).into_entry()));
            }
            ("properties", Value::Object(properties)) => {
                self.properties = properties.iter().map(|(name, it)| (name.as_str().into(), Self::read(it))).collect();
                self.properties.sort_by(|(left, _), (right, _)| left.cmp(right));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn property(&self, name: &str) -> Option<&Self> {
        let position = self.properties.binary_search_by(|(known, _)| known.as_ref().cmp(name)).ok()?;
        self.properties.get(position).map(|(_, node)| node)
    }
}

/// The constraints that a keyword sets, or `None` for a keyword that we do not evaluate.
fn read_constraint(keyword: &str, value: &Value, siblings: &Map<String, Value>) -> Option<Vec<Constraint>> {
    let names = |list: &Value| list.as_array()?.iter().map(|name| name.as_str().map(Box::from)).collect::<Option<_>>();
    let constraint = match (keyword, value.as_str()) {
        ("required", _) => Constraint::Required(names(value)?),
        ("enum", _) => Constraint::OneOf(value.as_array()?.as_slice().into()),
        ("default", _) => Constraint::Default(value.clone()),
        ("minLength" | "minItems" | "minProperties", _) => Constraint::MinSize(value.as_u64()?),
        ("maxLength" | "maxItems" | "maxProperties", _) => Constraint::MaxSize(value.as_u64()?),
        ("minimum", _) => Constraint::Minimum(value.as_f64()?),
        ("maximum", _) => Constraint::Maximum(value.as_f64()?),
        ("pattern", Some(source)) => Constraint::Pattern(Box::new(Pattern::new(source))),
        ("format", Some("date-time")) => Constraint::DateTime,
        ("format", Some("int32")) => {
            return Some(vec![Constraint::Minimum(i32::MIN.into()), Constraint::Maximum(i32::MAX.into())]);
        }
        ("x-kubernetes-list-type", Some("set")) => Constraint::UniqueBy(Box::default()),
        ("x-kubernetes-list-map-keys", _) => Constraint::UniqueBy(names(value)?),
        _ => return has_no_effect(keyword, value, siblings).then(Vec::new),
    };
    Some(vec![constraint])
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

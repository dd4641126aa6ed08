//! The parts of a Kubernetes object that a review needs. The rest stays unparsed text.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::bounded::parse;
use super::entry::read_generation;
use super::path::{self, Path, Segment};

/// Text fields are empty when absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Object<'a> {
    pub(crate) api_version: Cow<'a, str>,
    pub(crate) kind: Cow<'a, str>,
    pub(crate) name: Cow<'a, str>,
    pub(crate) namespace: Cow<'a, str>,
    pub(crate) uid: Cow<'a, str>,
    pub(crate) resource_version: Cow<'a, str>,
    /// `metadata.generation`.
    pub(crate) generation: Option<i64>,
    pub(crate) deleting: bool,
    /// Parsed on first use: many reviews are answered without it.
    status: OnceLock<Option<Value>>,
    metadata: RawFields<'a>,
    top_level: RawFields<'a>,
}

impl Object<'_> {
    pub(crate) fn from_value(value: &Value) -> Result<Object<'static>, serde_json::Error> {
        serde_json::from_str::<Object<'_>>(&value.to_string()).map(Object::into_owned)
    }

    pub(crate) fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    pub(crate) fn version(&self) -> &str {
        self.api_version.rsplit_once('/').map_or(&self.api_version, |(_, version)| version)
    }

    /// The status, if there is one and it can be read.
    pub(crate) fn status(&self) -> Option<&Value> {
        self.readable_status().filter(|status| !status.is_null())
    }

    /// The status, `Null` if there is none, or `None` if it cannot be read.
    pub(crate) fn readable_status(&self) -> Option<&Value> {
        self.status.get_or_init(|| self.top_level.get("status").map_or(Some(Value::Null), parse)).as_ref()
    }

    pub(crate) fn managed_fields(&self) -> Option<&RawValue> {
        self.metadata.get("managedFields")
    }

    /// Whether something other than null is at `path`. Only the field that it starts in is parsed.
    pub(crate) fn has(&self, path: &Path) -> bool {
        let (field, rest) = match path.segments() {
            [Segment::Key(top), Segment::Key(key), rest @ ..] if top == "metadata" => (self.metadata.get(key), rest),
            [Segment::Key(top), rest @ ..] => (self.top_level.get(top), rest),
            _ => return false,
        };
        field.and_then(parse).is_some_and(|value| {
            path::find(rest, &value).iter().any(|found| found.value.is_some_and(|value| !value.is_null()))
        })
    }

    fn into_owned(self) -> Object<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        Object {
            api_version: own(self.api_version),
            kind: own(self.kind),
            name: own(self.name),
            namespace: own(self.namespace),
            uid: own(self.uid),
            resource_version: own(self.resource_version),
            generation: self.generation,
            deleting: self.deleting,
            status: self.status,
            metadata: self.metadata.into_owned(),
            top_level: self.top_level.into_owned(),
        }
    }
}

/// A string that borrows from the input unless it has escapes.
#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Clone, Debug, Default)]
struct RawFields<'a>(Vec<(Cow<'a, str>, Cow<'a, RawValue>)>);

impl<'a> RawFields<'a> {
    fn get(&self, key: &str) -> Option<&RawValue> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_ref())
    }

    fn text(&self, key: &str) -> Cow<'a, str> {
        match self.0.iter().find(|(name, _)| name == key) {
            Some((_, Cow::Borrowed(raw))) => serde_json::from_str(raw.get()).map(|Text(text)| text).unwrap_or_default(),
            _ => Cow::default(),
        }
    }

    fn into_owned(self) -> RawFields<'static> {
        RawFields(
            self.0.into_iter().map(|(key, raw)| (key.into_owned().into(), Cow::Owned(raw.into_owned()))).collect(),
        )
    }
}

/// Reads one level of an object in one pass, and a second level under `metadata`.
struct Level<'a> {
    fields: RawFields<'a>,
    metadata: RawFields<'a>,
}

impl<'de> Deserialize<'de> for Level<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct LevelVisitor;

        impl<'de> Visitor<'de> for LevelVisitor {
            type Value = Level<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Level<'de>, M::Error> {
                let mut level = Level { fields: RawFields(Vec::with_capacity(8)), metadata: RawFields::default() };
                while let Some(Text(key)) = map.next_key()? {
                    if key == "metadata" {
                        level.metadata =
                            map.next_value::<Option<Level<'de>>>()?.map(|it| it.fields).unwrap_or_default();
                    } else {
                        level.fields.0.push((key, Cow::Borrowed(map.next_value()?)));
                    }
                }
                Ok(level)
            }
        }

        deserializer.deserialize_map(LevelVisitor)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Level { fields: top_level, metadata } = Level::deserialize(deserializer)?;
        Ok(Self {
            api_version: top_level.text("apiVersion"),
            kind: top_level.text("kind"),
            name: metadata.text("name"),
            namespace: metadata.text("namespace"),
            uid: metadata.text("uid"),
            resource_version: metadata.text("resourceVersion"),
            generation: metadata.get("generation").and_then(parse).as_ref().and_then(read_generation),
            deleting: !metadata.text("deletionTimestamp").is_empty(),
            status: OnceLock::new(),
            metadata,
            top_level,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn presence_is_read_from_any_part_of_the_object() {
        let object = json!({
            "metadata": {"labels": {"a.b/c": ""}},
            "spec": {"steps": [{}, {"old": false}], "gone": null},
        });
        let object = Object::from_value(&object).unwrap();
        let has = |path: &str| object.has(&path.parse().unwrap());
        assert!(has(r#"metadata.labels["a.b/c"]"#) && has("spec.steps[].old") && has("spec"));
        assert!(!has("spec.gone") && !has("spec.steps[].new") && !has("status.old"));
    }
}

//! One exact place in an object.

use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

/// Steps from the root of an object, shown as `status.conditions[0].reason`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Location(pub(crate) Vec<Step>);

impl Location {
    pub(crate) fn status() -> Self {
        Self(vec![Step::Key("status".to_owned())])
    }

    /// Where `kubectl wait` and kstatus look for conditions.
    pub(crate) fn conditions() -> Self {
        Self::status().key("conditions")
    }

    pub(crate) fn key(mut self, key: &str) -> Self {
        self.0.push(Step::Key(key.to_owned()));
        self
    }

    pub(crate) fn index(mut self, index: usize) -> Self {
        self.0.push(Step::Index(index));
        self
    }

    pub(crate) fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The steps after the leading `status`. The core holds statuses, not whole objects.
    pub(crate) fn below_status(&self) -> &[Step] {
        self.0.get(1..).unwrap_or_default()
    }

    pub(crate) fn get<'a>(&self, status: &'a Value) -> Option<&'a Value> {
        self.below_status().iter().try_fold(status, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        })
    }

    pub(crate) fn get_mut<'a>(&self, status: &'a mut Value) -> Option<&'a mut Value> {
        descend(status, self.below_status())
    }

    /// Whether [`Self::set`] can write here without replacing a parent of another type.
    pub(crate) fn is_settable(&self, status: &Value) -> bool {
        let mut current = status;
        for step in self.below_status() {
            current = match (step, current) {
                (Step::Key(key), Value::Object(_) | Value::Null) => current.get(key).unwrap_or(&Value::Null),
                (Step::Index(index), Value::Array(items)) if *index <= items.len() => {
                    items.get(*index).unwrap_or(&Value::Null)
                }
                _ => return false,
            };
        }
        true
    }

    /// Writes `value`, making missing parent objects. The index just past a list's end appends.
    pub(crate) fn set(&self, status: &mut Value, value: Value) {
        let slot = self.below_status().iter().try_fold(status, |parent, step| match step {
            Step::Key(key) => {
                if parent.is_null() {
                    *parent = Value::Object(Map::new());
                }
                Some(parent.as_object_mut()?.entry(key).or_insert(Value::Null))
            }
            Step::Index(index) => {
                let items = parent.as_array_mut()?;
                if *index == items.len() {
                    items.push(Value::Null);
                }
                items.get_mut(*index)
            }
        });
        if let Some(slot) = slot {
            *slot = value;
        }
    }

    /// Removes an object's field. List entries stay, since removing one would move its siblings.
    pub(crate) fn remove(&self, status: &mut Value) {
        if let Some((Step::Key(key), parents)) = self.below_status().split_last()
            && let Some(Value::Object(fields)) = descend(status, parents)
        {
            fields.remove(key);
        }
    }
}

fn descend<'a>(root: &'a mut Value, steps: &[Step]) -> Option<&'a mut Value> {
    steps.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get_mut(key),
        Step::Index(index) => value.get_mut(index),
    })
}

/// A list's entries or an object's fields, each with the step that leads to it.
pub(crate) fn children(value: &Value) -> impl Iterator<Item = (Step, &Value)> {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (Step::Key(key.clone()), field));
    (0..).map(Step::Index).zip(value.as_array().into_iter().flatten()).chain(fields)
}

//! The core as a library.

use std::time::SystemTime;

use serde::Serialize;
use serde_json::Value;

use crate::document;
use crate::policy::{Mode, PolicySet, Settings, StatusPolicy, Target};
use crate::review::{History, Outcome, Review};
use crate::rules::RuleSet;
use crate::schema::Definition;
use crate::status::Object;

/// A policy, CRD or object that cannot be read. Its text names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(what: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("{what}: {cause}"))
    }
}

/// Judges status writes as the webhook does, with no cluster, clock or runtime.
///
/// It starts in [`Mode::Enforce`], with the built-in rules and profiles.
///
/// ```
/// use serde_json::json;
/// use status_guard::Guard;
///
/// let guard = Guard::new().policy(
///     "
///     apiVersion: status-guard.dev/v1alpha1
///     kind: StatusPolicy
///     metadata: {name: links}
///     spec: {conditions: {statuses: {trueWhen: [Up]}}}
///     ",
/// )?;
/// let link = |status| json!({"apiVersion": "example.com/v1", "kind": "Link", "status": status});
/// let written = link(json!({"conditions": [{"type": "Ready", "status": "Up"}]}));
///
/// let outcome = guard.review(&link(json!({})), &written, std::time::SystemTime::now())?;
/// assert_eq!(
///     outcome.repaired_status(),
///     Some(&json!({"conditions": [{"type": "Ready", "status": "True", "reason": "Up"}]})),
/// );
/// # Ok::<(), status_guard::Error>(())
/// ```
#[derive(Debug)]
pub struct Guard {
    rules: RuleSet,
    settings: Settings,
    policies: Vec<StatusPolicy>,
    definitions: Vec<Definition>,
}

impl Default for Guard {
    fn default() -> Self {
        Self::new()
    }
}

impl Guard {
    /// A guard with the built-in rules.
    pub fn new() -> Self {
        Self::with_rules(RuleSet::built_in())
    }

    /// A guard with rules of your choice.
    pub fn with_rules(rules: RuleSet) -> Self {
        let settings = Settings { mode: Mode::Enforce, ..Settings::default() };
        Self { rules, settings, policies: Vec::new(), definitions: Vec::new() }
    }

    /// Sets the mode for kinds whose policy sets none, as `--mode` does.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Self {
        self.settings.mode = mode;
        self
    }

    /// Holds the controller to the strict conventions, as `--strict` does.
    #[must_use]
    pub fn strict(mut self) -> Self {
        self.settings.strict = true;
        self
    }

    /// Adds each `StatusPolicy` in this YAML or JSON.
    ///
    /// # Errors
    ///
    /// If it holds none, or anything but valid policies.
    pub fn policy(mut self, text: &str) -> Result<Self, Error> {
        let policies = read_each(text, "policy", |value| StatusPolicy::from_value(value, self.rules.catalog()))?;
        self.policies.extend(policies);
        Ok(self)
    }

    /// Adds each `CustomResourceDefinition` in this YAML or JSON, so that repairs fit its schema.
    ///
    /// # Errors
    ///
    /// If it holds none, or anything else.
    pub fn crd(mut self, text: &str) -> Result<Self, Error> {
        self.definitions.extend(read_each(text, "CRD", Definition::from_crd)?);
        Ok(self)
    }

    /// Judges the write that would replace the status of `stored` with that of `written`, at the time `now`.
    ///
    /// Both are whole objects: `serde_json` values, or your own resource type.
    ///
    /// # Errors
    ///
    /// If the write could not be judged, so that a test does not pass by accident: `stored` has no `apiVersion` or
    /// `kind` or is a built-in kind, `written` has another `resourceVersion`, or a rule panicked.
    pub fn review(&self, stored: &impl Serialize, written: &impl Serialize, now: SystemTime) -> Result<Outcome, Error> {
        let stored = read_object(stored, "stored object")?;
        let written = read_object(written, "written object")?;
        if stored.api_version.is_empty() || stored.kind.is_empty() {
            return Err(Error::new("stored object", "it needs an apiVersion and a kind"));
        }
        let definition = self.definitions.iter().rfind(|it| it.group == stored.group() && it.kind == stored.kind);
        let review = Review {
            rules: &self.rules,
            policy: &PolicySet::new(self.settings, self.policies.clone()).resolve(&Target::of(&stored)),
            schema: definition.and_then(|definition| definition.schema(stored.version())),
            other_schemas: &[],
            stored: &stored,
            written: &written,
            user: "",
            field_manager: None,
            now: now.try_into().map_err(|error| Error::new("now", error))?,
            children: &[],
            is_backfilled: false,
            history: History::default(),
        };
        let outcome = review.mutate();
        match outcome.unjudged {
            Some(reason) => Err(Error::new("the write was not judged", reason.explanation())),
            None => Ok(outcome),
        }
    }
}

fn read_each<T, E: std::fmt::Display>(
    text: &str,
    what: &str,
    read: impl Fn(&Value) -> Result<T, E>,
) -> Result<Vec<T>, Error> {
    let documents = document::parse(text.as_bytes()).map_err(|error| Error::new(what, error))?;
    if documents.is_empty() {
        return Err(Error::new(what, "the text holds no document"));
    }
    let read = |it: &document::Document| {
        read(&it.value).map_err(|error| Error::new(&format!("{what} at line {}", it.line), error))
    };
    documents.iter().map(read).collect()
}

fn read_object(object: &impl Serialize, what: &str) -> Result<Object<'static>, Error> {
    serde_json::to_value(object).and_then(|value| Object::from_value(&value)).map_err(|error| Error::new(what, error))
}

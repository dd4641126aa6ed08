//! The core as a library.

use std::fmt;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::Value;

use crate::engine::review::{Engine, Outcome, Purpose};
use crate::engine::rules::RuleSet;
use crate::model::document;
use crate::model::schema::Crd;
use crate::model::status::Object;
use crate::policy::{Mode, Settings, StatusPolicy};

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
pub struct Guard {
    engine: Engine,
    settings: Settings,
    policies: Vec<StatusPolicy>,
}

impl fmt::Debug for Guard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut guard = formatter.debug_struct("Guard");
        guard.field("settings", &self.settings).field("policies", &self.policies).finish_non_exhaustive()
    }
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
        Self { engine: Engine::new(rules.into()), settings, policies: Vec::new() }.in_force()
    }

    fn in_force(self) -> Self {
        self.engine.set_policies(self.settings, self.policies.clone());
        self
    }

    /// Sets the mode for kinds whose policy sets none, as `--mode` does.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Self {
        self.settings.mode = mode;
        self.in_force()
    }

    /// Holds the controller to the strict conventions, as `--strict` does.
    #[must_use]
    pub fn strict(mut self) -> Self {
        self.settings.strict = true;
        self.in_force()
    }

    /// Adds each `StatusPolicy` in this YAML or JSON.
    ///
    /// # Errors
    ///
    /// If it holds none, or anything but valid policies.
    pub fn policy(mut self, text: &str) -> Result<Self, Error> {
        let policies = read_each(text, "policy", |value| StatusPolicy::from_value(value, self.engine.rules.catalog()))?;
        self.policies.extend(policies);
        Ok(self.in_force())
    }

    /// Adds each `CustomResourceDefinition` in this YAML or JSON, so that repairs fit its schema.
    ///
    /// # Errors
    ///
    /// If it holds none, or anything else.
    pub fn crd(self, text: &str) -> Result<Self, Error> {
        self.engine.crds.extend(read_each(text, "CRD", Crd::from_crd)?);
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
        let now = now.try_into().map_err(|error| Error::new("now", error))?;
        let outcome = self.engine.review(&stored, &written, now).run(Purpose::Mutate);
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

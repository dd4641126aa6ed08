//! Checked policies, and how they are layered into the one in force.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use json_patch::merge;
use serde::Deserialize;
use serde_json::{Value, json};

use super::effective::{DEFAULT_COMPLETION_TIME, DEFAULT_RESULT_TYPE};
use super::spec::Match;
use super::{Mode, Policy, PolicyError, RuleInfo, Spec, Target, TimeOn, Vocabulary, structure};
use crate::json::Location;

const API_VERSION: &str = "status-guard.dev/v1alpha1";
const KIND: &str = "StatusPolicy";

/// A test checks every profile against the rules, so none is dropped here.
static PROFILES: LazyLock<Vec<StatusPolicy>> = LazyLock::new(|| {
    let documents = PROFILE_FILES.iter().filter_map(|text| crate::document::parse(text.as_bytes()).ok()).flatten();
    sorted(documents.filter_map(|document| StatusPolicy::read(&document.value).ok()).collect())
});

const PROFILE_FILES: &[&str] = &[
    include_str!("profiles/argo-rollouts.yaml"),
    include_str!("profiles/cluster-api.yaml"),
    include_str!("profiles/config-connector.yaml"),
    include_str!("profiles/crossplane.yaml"),
    include_str!("profiles/flux.yaml"),
    include_str!("profiles/gateway-api.yaml"),
    include_str!("profiles/istio.yaml"),
    include_str!("profiles/knative.yaml"),
    include_str!("profiles/kubeblocks.yaml"),
    include_str!("profiles/kuberay.yaml"),
    include_str!("profiles/liqo.yaml"),
    include_str!("profiles/portworx.yaml"),
    include_str!("profiles/prometheus-operator.yaml"),
    include_str!("profiles/rabbitmq.yaml"),
    include_str!("profiles/sealed-secrets.yaml"),
    include_str!("profiles/secretgen.yaml"),
    include_str!("profiles/strimzi.yaml"),
    include_str!("profiles/tekton.yaml"),
];

/// The flags that shape every policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) mode: Mode,
    pub(crate) strict: bool,
    pub(crate) dry_run: bool,
}

/// A policy that has passed every check.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StatusPolicy {
    name: String,
    scope: Match,
    /// The spec without `match`, as JSON, so that one merge serves every field.
    values: Value,
}

impl StatusPolicy {
    pub(crate) fn from_value(object: &Value, catalog: &[RuleInfo]) -> Result<Self, PolicyError> {
        let policy = Self::read(object)?;
        for (name, action) in policy.values["rules"].as_object().into_iter().flatten() {
            let place = Location::default().key("spec").key("rules").key(name);
            let Some(rule) = catalog.iter().find(|rule| rule.name == name) else {
                return Err(PolicyError::unknown(place, "rule", name, catalog.iter().map(|rule| rule.name)));
            };
            let allowed: Vec<_> = rule.actions.iter().map(|action| action.as_str()).collect();
            if let Some(action) = action.as_str().filter(|action| !allowed.contains(action)) {
                return Err(PolicyError::new(place, format!("this rule takes {}, not {action}", allowed.join(", "))));
            }
        }
        Ok(policy)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn read(object: &Value) -> Result<Self, PolicyError> {
        let name = read_envelope(object)?;
        let place = Location::default().key("spec");
        let mut values = json!({});
        if !object["spec"].is_null() {
            structure::check_spec(&object["spec"])?;
            // A merge patch onto nothing drops the nulls, which would otherwise erase lower layers.
            merge(&mut values, &object["spec"]);
        }
        let spec = Spec::deserialize(&values).map_err(|error| PolicyError::new(place.clone(), error.to_string()))?;
        let scope = spec.r#match.clone().unwrap_or_default();
        if let Some((field, _)) = scope.fields().iter().find(|(_, patterns)| patterns.is_some_and(<[_]>::is_empty)) {
            let message = "an empty list would match nothing; leave the field out to match everything";
            return Err(PolicyError::new(place.key("match").key(field), message));
        }
        if let Some(statuses) = spec.conditions.as_ref().and_then(|conditions| conditions.statuses.as_ref()) {
            Vocabulary::check(statuses, &place.key("conditions").key("statuses"))?;
        }
        if Policy::compile(spec)?.mark_and_sweep && values["rules"]["unconfirmed-condition"].is_null() {
            merge(&mut values, &json!({"rules": {"unconfirmed-condition": "Repair"}}));
        }
        if let Some(fields) = values.as_object_mut() {
            fields.remove("match");
        }
        Ok(Self { name: name.to_owned(), scope, values })
    }
}

/// Checks all but the spec, and gives the name.
fn read_envelope(object: &Value) -> Result<&str, PolicyError> {
    const FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
    let place = |field: &str| Location::default().key(field);
    for (field, wanted) in [("kind", KIND), ("apiVersion", API_VERSION)] {
        if object[field] != wanted {
            let found = object.get(field).map_or_else(|| "none".to_owned(), Value::to_string);
            return Err(PolicyError::new(place(field), format!("expected {wanted}, found {found}")));
        }
    }
    let mut fields = object.as_object().into_iter().flat_map(|fields| fields.keys());
    if let Some(field) = fields.find(|field| !FIELDS.contains(&field.as_str())) {
        return Err(PolicyError::unknown(place(field), "field", field, FIELDS.into_iter()));
    }
    let name = object["metadata"]["name"].as_str().filter(|name| !name.is_empty());
    name.ok_or_else(|| PolicyError::new(place("metadata").key("name"), "a policy needs a name, as text"))
}

/// One value of the policy in force, and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin {
    pub(crate) field: String,
    pub(crate) value: Value,
    pub(crate) source: String,
}

/// The defaults, the built-in profiles and the user's policies.
#[derive(Clone, Debug, Default)]
pub(crate) struct PolicySet {
    settings: Settings,
    policies: Vec<StatusPolicy>,
}

impl PolicySet {
    pub(crate) fn new(settings: Settings, policies: Vec<StatusPolicy>) -> Self {
        LazyLock::force(&PROFILES);
        Self { settings, policies: sorted(policies) }
    }

    /// Whether two objects of one kind can have different policies.
    pub(crate) fn tells_namespaces_apart(&self) -> bool {
        self.policies.iter().any(|policy| policy.scope.namespaces.is_some())
    }

    pub(crate) fn resolve(&self, target: &Target<'_>) -> Policy {
        let mut merged = json!({});
        self.for_each_layer(target, |_, values| merge(&mut merged, values));
        // Layers that are valid stay valid when merged. Were that ever untrue, the empty policy only audits.
        let policy = Spec::deserialize(merged).ok().and_then(|spec| Policy::compile(spec).ok());
        let mut policy = policy.unwrap_or_default();
        policy.strict = self.settings.strict;
        policy
    }

    pub(crate) fn explain(&self, target: &Target<'_>, catalog: &[RuleInfo]) -> Vec<Origin> {
        let mut origins = BTreeMap::new();
        for rule in catalog {
            let tightened = self.settings.strict && rule.strict != rule.default;
            let (source, action) = if tightened { ("--strict", rule.strict) } else { ("default", rule.default) };
            trace(&mut origins, &format!("rules.{}", rule.name), &json!(action), source);
        }
        if self.resolve(target).completion.is_some() {
            let defaults =
                json!({"condition": DEFAULT_RESULT_TYPE, "time": DEFAULT_COMPLETION_TIME, "timeOn": TimeOn::Finish});
            trace(&mut origins, "completion", &defaults, "default");
        }
        self.for_each_layer(target, |source, values| trace(&mut origins, "", values, source));
        origins.into_values().collect()
    }

    /// Visits the layers that apply to `target`. Later ones win.
    fn for_each_layer(&self, target: &Target<'_>, mut visit: impl FnMut(&str, &Value)) {
        let conditions = json!({
            "lists": [{"path": "status.conditions"}],
            "summary": ["Ready", "Succeeded", "Available"],
            "transitionOn": ["status", "reason"],
        });
        visit("default", &json!({"conditions": conditions}));
        let mode_source = if self.settings.mode == Mode::default() { "default" } else { "--mode" };
        visit(mode_source, &json!({"mode": self.settings.mode}));
        if self.settings.strict {
            visit("--strict", &json!({"conditions": {"transitionOn": ["status"]}}));
        }
        for (origin, policies) in [("profile", &*PROFILES), ("policy", &self.policies)] {
            for policy in policies.iter().filter(|policy| policy.scope.covers(target)) {
                visit(&format!("{origin} {}", policy.name), &policy.values);
            }
        }
        if self.settings.dry_run {
            visit("--dry-run", &json!({"mode": Mode::Audit}));
        }
    }
}

fn sorted(mut policies: Vec<StatusPolicy>) -> Vec<StatusPolicy> {
    policies.sort_by_cached_key(|policy| (policy.scope.narrowness(), policy.name.clone()));
    policies
}

fn trace(origins: &mut BTreeMap<String, Origin>, field: &str, value: &Value, source: &str) {
    if let Value::Object(fields) = value {
        for (name, value) in fields {
            trace(origins, format!("{field}.{name}").trim_start_matches('.'), value, source);
        }
    } else {
        origins.insert(field.to_owned(), Origin { field: field.into(), value: value.clone(), source: source.into() });
    }
}

#[cfg(test)]
mod tests;

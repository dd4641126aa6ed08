//! Which version of a `StatusPolicy` is in force, and the status that says so.

use std::sync::Arc;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ObjectMeta};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::engine::review::Engine;
use crate::engine::widen::lapse_of_policy;
use crate::model::schema::Crd;
use crate::model::text::counted;
use crate::policy::{Coverage, OWN_GROUP, PolicyError, RuleInfo, StatusPolicy};

const LAPSED: &str = "Lapsed";

pub(crate) fn resource() -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(OWN_GROUP, "v1alpha1", "StatusPolicy"), "statuspolicies")
}

pub(crate) struct PolicyState {
    pub(super) metadata: ObjectMeta,
    stored_status: PolicyStatus,
    in_force: Option<ValidSpec>,
    error: Option<PolicyError>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PolicyStatus {
    observed_generation: Option<i64>,
    conditions: Vec<meta::v1::Condition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generation_in_force: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_valid_spec: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched_kinds: Option<usize>,
}

impl PolicyStatus {
    /// Changes whenever this replica has something new to say.
    pub(super) fn edition(&self) -> (Option<i64>, Vec<String>) {
        (self.observed_generation, self.conditions.iter().map(|it| it.message.clone()).collect())
    }
}

#[derive(Clone)]
struct ValidSpec {
    generation: i64,
    spec: Value,
    policy: StatusPolicy,
}

impl PolicyState {
    /// An invalid spec leaves the last good one in force. The status keeps that, for replicas that start later.
    pub(crate) fn new(object: DynamicObject, earlier: Option<&Self>, catalog: &[RuleInfo]) -> Self {
        let ObjectMeta { name, uid, generation, resource_version, .. } = object.metadata;
        let metadata = ObjectMeta { name, uid, generation, resource_version, ..ObjectMeta::default() };
        let read = |generation: Option<i64>, spec: &Value| {
            let resource = resource();
            let whole = json!({
                "apiVersion": resource.api_version, "kind": resource.kind, "metadata": {"name": metadata.name}, "spec": spec,
            });
            let policy = StatusPolicy::from_value(&whole, catalog)?;
            let spec = if spec.is_null() { json!({}) } else { spec.clone() };
            Ok::<_, PolicyError>(ValidSpec { generation: generation.unwrap_or_default(), spec, policy })
        };
        let stored_status = PolicyStatus::deserialize(&object.data["status"]).unwrap_or_default();
        let earlier = earlier.filter(|earlier| earlier.metadata.uid == metadata.uid);
        let (in_force, error) = match read(generation, &object.data["spec"]) {
            Ok(version) => (Some(version), None),
            Err(error) => {
                if earlier.is_none_or(|earlier| earlier.metadata.generation != generation) {
                    tracing::warn!(policy = metadata.name, "a StatusPolicy is invalid: {error}");
                }
                let recorded = stored_status.last_valid_spec.as_ref();
                let recorded = recorded.and_then(|spec| read(stored_status.generation_in_force, spec).ok());
                let remembered = earlier.and_then(|earlier| earlier.in_force.clone());
                (recorded.into_iter().chain(remembered).max_by_key(|version| version.generation), Some(error))
            }
        };
        Self { metadata, stored_status, in_force, error }
    }

    pub(crate) fn policy(&self) -> Option<&StatusPolicy> {
        self.in_force.as_ref().map(|version| &version.policy)
    }

    /// Whether some replica has written a status for this generation.
    pub(super) fn is_assessed(&self) -> bool {
        self.stored_status.observed_generation == self.metadata.generation
    }

    /// Why the guard says that it cannot keep what this policy derives.
    pub(crate) fn lapse(&self) -> Option<String> {
        self.stored_status.conditions.iter().find(|it| it.reason == LAPSED).map(|it| it.message.clone())
    }

    pub(crate) fn problem(&self) -> Option<String> {
        self.error.as_ref().map(|_| format!("{} is invalid. {}", json!(self.metadata.name), self.message()))
    }

    fn message(&self) -> String {
        match (&self.error, &self.in_force) {
            (None, _) => "The policy is in force.".to_owned(),
            (Some(error), None) => format!("Not in force: {error}"),
            (Some(error), Some(ValidSpec { generation, .. })) => {
                format!("Generation {generation} stays in force: {error}")
            }
        }
    }

    pub(super) fn has_status(&self, status: &PolicyStatus) -> bool {
        self.stored_status == *status
    }

    pub(super) fn status(&self, engine: &Engine, crds: &[Arc<Crd>], now: Timestamp) -> PolicyStatus {
        let condition = |type_name: &str, is_true: bool, reason: &str, message: String| {
            let status = if is_true { "True" } else { "False" };
            let unchanged =
                self.stored_status.conditions.iter().find(|it| it.type_ == type_name && it.status == status);
            meta::v1::Condition {
                type_: type_name.to_owned(),
                status: status.to_owned(),
                reason: reason.to_owned(),
                message,
                observed_generation: self.metadata.generation,
                last_transition_time: unchanged
                    .map_or(meta::v1::Time(now), |stored| stored.last_transition_time.clone()),
            }
        };
        let coverage = self.policy().map(|policy| policy.coverage(crds));
        let Coverage { kinds, warnings } = coverage.clone().unwrap_or_default();
        let (count, doubts) = (format!("It matches {}.", counted(kinds, "kind")), warnings.join("; "));
        let lapse = self.policy().and_then(|policy| crds.iter().find_map(|crd| lapse_of_policy(engine, policy, crd)));
        // Ready stays True, since a policy is often applied, and waited for, before the CRD that it is for.
        let mut conditions = vec![match self.policy().and_then(|policy| policy.expires_at) {
            _ if self.error.is_some() => condition("Ready", false, "Invalid", self.message()),
            Some(end) if end <= now => condition("Ready", false, "Expired", format!("The policy expired at {end}.")),
            _ if let Some(lapse) = lapse => condition("Ready", false, LAPSED, lapse),
            _ if warnings.is_empty() => condition("Ready", true, "InForce", self.message()),
            _ => condition("Ready", true, "InForce", format!("The policy is in force, but {doubts}")),
        }];
        conditions.extend(coverage.map(|_| match (kinds, warnings.is_empty()) {
            (0, _) => condition("Matched", false, "NoKind", doubts),
            (_, false) => condition("Matched", false, "Mismatch", format!("{count} But {doubts}")),
            (_, true) => condition("Matched", true, "Matched", count),
        }));
        PolicyStatus {
            observed_generation: self.metadata.generation,
            matched_kinds: self.policy().map(|_| kinds),
            conditions,
            generation_in_force: self.in_force.as_ref().map(|valid| valid.generation),
            last_valid_spec: self.in_force.as_ref().map(|valid| valid.spec.clone()),
        }
    }
}

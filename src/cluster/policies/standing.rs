//! Which version of a `StatusPolicy` is in force, and the status that says so.

use jiff::Timestamp;
use kube::api::{DynamicObject, ObjectMeta};
use serde_json::{Value, json};

use crate::policy::{PolicyError, RuleInfo, StatusPolicy};

#[derive(Clone)]
pub(super) struct Standing {
    pub(super) metadata: ObjectMeta,
    stored_status: Value,
    in_force: Option<Version>,
    error: Option<PolicyError>,
}

#[derive(Clone)]
struct Version {
    generation: i64,
    spec: Value,
    policy: StatusPolicy,
}

impl Standing {
    /// An invalid spec leaves the last good one in force. The status keeps that, for replicas that start later.
    pub(super) fn new(object: DynamicObject, earlier: Option<&Self>, catalog: &[RuleInfo]) -> Self {
        let ObjectMeta { name, uid, generation, resource_version, .. } = object.metadata;
        let metadata = ObjectMeta { name, uid, generation, resource_version, ..ObjectMeta::default() };
        let read = |generation: Option<i64>, spec: &Value| {
            let resource = super::resource();
            let whole = json!({
                "apiVersion": resource.api_version, "kind": resource.kind, "metadata": {"name": metadata.name}, "spec": spec,
            });
            let policy = StatusPolicy::from_value(&whole, catalog)?;
            let spec = if spec.is_null() { json!({}) } else { spec.clone() };
            Ok::<_, PolicyError>(Version { generation: generation.unwrap_or_default(), spec, policy })
        };
        let stored_status = object.data["status"].clone();
        let earlier = earlier.filter(|earlier| earlier.metadata.uid == metadata.uid);
        let (in_force, error) = match read(generation, &object.data["spec"]) {
            Ok(version) => (Some(version), None),
            Err(error) => {
                if earlier.is_none_or(|earlier| earlier.metadata.generation != generation) {
                    tracing::warn!(policy = metadata.name, "a StatusPolicy is invalid: {error}");
                }
                let recorded = stored_status.get("lastValidSpec");
                let recorded = recorded.and_then(|spec| read(stored_status["generationInForce"].as_i64(), spec).ok());
                let remembered = earlier.and_then(|earlier| earlier.in_force.clone());
                (recorded.into_iter().chain(remembered).max_by_key(|version| version.generation), Some(error))
            }
        };
        Self { metadata, stored_status, in_force, error }
    }

    pub(super) fn policy(&self) -> Option<&StatusPolicy> {
        self.in_force.as_ref().map(|version| &version.policy)
    }

    /// Changes whenever this replica has something new to say.
    pub(super) fn edition(&self) -> (Option<String>, Option<i64>, Option<i64>) {
        (self.metadata.uid.clone(), self.metadata.generation, self.in_force.as_ref().map(|version| version.generation))
    }

    /// Whether some replica has written a status for this generation.
    pub(super) fn is_assessed(&self) -> bool {
        self.stored_status["observedGeneration"].as_i64() == self.metadata.generation
    }

    /// The status to write, unless it is the stored one.
    pub(super) fn new_status(&self, now: Timestamp) -> Option<Value> {
        let (verdict, reason, message) = match (&self.error, &self.in_force) {
            (None, _) => ("True", "InForce", "The policy is in force.".to_owned()),
            (Some(error), None) => ("False", "Invalid", format!("Not in force: {error}")),
            (Some(error), Some(Version { generation, .. })) => {
                ("False", "Invalid", format!("Generation {generation} stays in force: {error}"))
            }
        };
        let stored = &self.stored_status["conditions"][0];
        let since = stored.get("lastTransitionTime").filter(|_| stored["status"] == verdict).cloned();
        let mut status = json!({
            "observedGeneration": self.metadata.generation,
            "conditions": [{
                "type": "Ready",
                "status": verdict,
                "reason": reason,
                "message": message,
                "observedGeneration": self.metadata.generation,
                "lastTransitionTime": since.unwrap_or_else(|| json!(format!("{now:.0}"))),
            }],
        });
        if let Some(version) = &self.in_force {
            status["generationInForce"] = json!(version.generation);
            status["lastValidSpec"] = version.spec.clone();
        }
        (status != self.stored_status).then_some(status)
    }
}

//! Plays one script of `scripts.yaml` as a controller would: read, set conditions, write.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use kube::Api;
use kube::api::DynamicObject;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::writer::{Method, Reply, Writer};
use crate::support::ControlPlane;

const STAGES: [&str; 6] = ["create", "ready", "edit", "fail", "recover", "delete"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Script {
    pub crd: String,
    /// The rules that report at some point.
    #[serde(default)]
    pub findings: BTreeSet<String>,
    spec: Value,
    /// A merge patch for `spec`, with `$N` for a number that differs each time. Absent where `spec` cannot change.
    edit: Option<String>,
    write: Method,
    /// Conditions go in one patch, and the rest of the status in another.
    #[serde(default)]
    two_patches: bool,
    generation: Option<Generation>,
    #[serde(default)]
    stamps: bool,
    /// The fields whose change moves a condition's time; `anything` for every write. Absent for a kind with no times.
    time_moves_on: Option<Vec<String>>,
    /// A field that gets the current time whenever its condition changes.
    update_time: Option<String>,
    /// A status field that gets the current time on every reconcile.
    heartbeat: Option<String>,
    #[serde(default)]
    sorts: bool,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Deserialize)]
enum Generation {
    Integer,
    String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Step {
    /// Starts a stage. The user edits `spec` before each of edit, fail and recover.
    stage: Option<String>,
    /// An edit of the user's, as a merge patch.
    spec: Option<Value>,
    /// A merge patch for the status, with `$NOW` for the time.
    status: Option<Value>,
    /// Conditions for `status.conditions`, as `Type Status Reason and a message`. `-Type` removes one.
    #[serde(default)]
    set: Vec<String>,
    /// The same for other lists, by JSON pointer.
    #[serde(default)]
    lists: BTreeMap<String, Vec<String>>,
    /// The reconcile ends without raising the generation.
    #[serde(default)]
    keeps_generation: bool,
}

impl Script {
    /// Returns the number of writes, each of which has landed as it was written, apart from pinned times.
    pub async fn play(&self, plane: &ControlPlane, api: &Api<DynamicObject>) -> u64 {
        let stages: Vec<_> = self.steps.iter().filter_map(|step| step.stage.as_deref()).collect();
        assert_eq!(stages, STAGES, "{}", self.crd);
        let fields = json!({"metadata": {"finalizers": ["example.test/hold"]}, "spec": self.spec});
        let object = Writer::create(plane, api, "sample", &fields).await;
        let object = if self.write == Method::Apply { object.with_options("&force=true") } else { object };
        let mut clock = Timestamp::from_second(Timestamp::now().as_second()).unwrap() - SignedDuration::from_hours(2);

        let mut writes = 0;
        for (number, step) in self.steps.iter().enumerate() {
            match (step.stage.as_deref(), &self.edit) {
                (Some("edit" | "fail" | "recover"), Some(edit)) => {
                    let spec: Value = serde_saphyr::from_str(&edit.replace("$N", &(number + 10).to_string())).unwrap();
                    object.edit(&json!({"spec": spec})).await;
                }
                (Some("delete"), _) => object.delete().await,
                _ => {}
            }
            if let Some(spec) = &step.spec {
                object.edit(&json!({"spec": spec})).await;
            }
            // The second reconcile is the resync that finds nothing new.
            for is_resync in [false, true] {
                clock += SignedDuration::from_mins(2);
                let stored = object.get().await;
                let status = self.reconcile(step, &stored, &clock.to_string(), is_resync);
                let reply = self.send(&object, &stored["status"], &status).await;
                assert_eq!(reply.code, 200, "{} step {number}: {}", self.crd, reply.body["message"]);
                assert_eq!(self.comparable(reply.landed()), self.comparable(&status), "{} step {number}", self.crd);
                writes += 1;
            }
        }
        object.edit(&json!({"metadata": {"finalizers": null}})).await;
        assert!(api.get_opt("sample").await.unwrap().is_none(), "{}", self.crd);
        writes
    }

    fn reconcile(&self, step: &Step, stored: &Value, now: &str, is_resync: bool) -> Value {
        let generation = &stored["metadata"]["generation"];
        let mut status = stored.get("status").cloned().unwrap_or(json!({}));
        if let Some(patch) = step.status.as_ref().filter(|_| !is_resync) {
            json_patch::merge(&mut status, &serde_json::from_str(&patch.to_string().replace("$NOW", now)).unwrap());
        }
        if let Some(field) = &self.heartbeat {
            status[field] = now.into();
        }
        let own_list = Some(("/conditions", &step.set)).filter(|(_, lines)| !lines.is_empty());
        for (pointer, lines) in step.lists.iter().map(|(pointer, lines)| (pointer.as_str(), lines)).chain(own_list) {
            let (owner, field) = pointer.rsplit_once('/').unwrap();
            let list = &mut status.pointer_mut(owner).unwrap()[field];
            let mut conditions = list.as_array().cloned().unwrap_or_default();
            let stamp = Some(generation).filter(|_| self.stamps && !pointer.contains("deprecated"));
            self.set_conditions(&mut conditions, lines, stamp, now);
            *list = conditions.into();
        }
        match self.generation.filter(|_| !step.keeps_generation) {
            Some(Generation::Integer) => status["observedGeneration"] = generation.clone(),
            Some(Generation::String) => status["observedGeneration"] = generation.to_string().into(),
            None => {}
        }
        status
    }

    fn set_conditions(&self, conditions: &mut Vec<Value>, lines: &[String], stamp: Option<&Value>, now: &str) {
        for line in lines {
            // `+Type` adds an entry even if there is one of that type.
            let (verb, line) = line.split_at(usize::from(line.starts_with(['-', '+'])));
            let mut words = line.splitn(4, ' ');
            let type_name = words.next().unwrap();
            if verb == "-" {
                conditions.retain(|condition| condition["type"] != type_name);
                continue;
            }
            let (status, reason, message) =
                (words.next().unwrap(), words.next().unwrap(), words.next().unwrap_or("ok"));
            let mut next = json!({"type": type_name, "status": status, "reason": reason, "message": message});
            json_patch::merge(&mut next, &json!({"observedGeneration": stamp}));
            let position = conditions.iter().position(|condition| condition["type"] == type_name && verb != "+");
            let previous = position.map_or(&Value::Null, |position| &conditions[position]);
            let kept_unless = |field: &str, changed: bool| if changed { now.into() } else { previous[field].clone() };
            if let Some(field) = &self.update_time {
                next[field] = kept_unless(field, previous["status"] != status || previous["reason"] != reason);
            }
            if let Some(fields) = &self.time_moves_on {
                let moves = fields.iter().any(|field| field == "anything" || previous[field] != next[field]);
                next["lastTransitionTime"] = kept_unless("lastTransitionTime", moves);
            }
            match position {
                Some(position) => conditions[position] = next,
                None => conditions.push(next),
            }
        }
        if self.sorts {
            conditions.sort_by_key(|condition| condition["type"].to_string());
        }
    }

    async fn send(&self, object: &Writer, stored: &Value, status: &Value) -> Reply {
        if self.write != Method::Merge {
            return object.write(self.write, status).await;
        }
        let mut patch = status.clone();
        for gone in stored.as_object().into_iter().flatten().map(|(key, _)| key).filter(|key| status.get(key).is_none())
        {
            patch[gone] = Value::Null;
        }
        if self.two_patches {
            let fields = patch.as_object_mut().unwrap();
            let lists: Value =
                ["conditions", "deprecated"].iter().filter_map(|key| fields.remove_entry(*key)).collect();
            object.merge(&lists).await.landed();
        }
        object.merge(&patch).await
    }

    /// The status without its transition times, if this controller is expected to churn them.
    fn comparable(&self, status: &Value) -> Value {
        match status {
            Value::Array(entries) => entries.iter().map(|entry| self.comparable(entry)).collect(),
            Value::Object(fields) => {
                let is_pinned =
                    |key: &str| key == "lastTransitionTime" && self.findings.contains("transition-time-churn");
                fields
                    .iter()
                    .filter(|(key, _)| !is_pinned(key))
                    .map(|(key, value)| (key, self.comparable(value)))
                    .collect()
            }
            other => other.clone(),
        }
    }
}

//! Controllers with habits that a denial or a repair could hurt, each run to rest with and without the guard.

#[path = "../../../src/engine/review/tests/controller.rs"]
mod controller;

use serde_json::{Value, json};

use self::controller::{Api, Compares, Edit, Fails, Habits, Order, Rest, Times, Verb};
use super::writer::{Method, Writer, conditions_schema, keyed, plain, policy_flag};
use crate::support::{ControlPlane, Guard, crd_with_status, open_crd};

/// The object is created by its first spec.
struct Widget<'a> {
    plane: &'a ControlPlane,
    api: &'a kube::Api<kube::api::DynamicObject>,
    name: String,
    writer: Option<Writer>,
}

impl Api for Widget<'_> {
    async fn get(&mut self) -> Value {
        self.writer.as_ref().unwrap().get().await
    }

    async fn set_spec(&mut self, spec: Value) {
        match &self.writer {
            Some(writer) => writer.edit(&json!({"spec": spec})).await,
            None => self.writer = Some(Writer::create(self.plane, self.api, &self.name, &json!({"spec": spec})).await),
        }
    }

    async fn write(&mut self, manager: &'static str, verb: Verb, status: Value) -> bool {
        let writer = self.writer.as_ref().unwrap().named(manager);
        let reply = match verb {
            Verb::Put => writer.write(Method::Put, &status).await,
            Verb::Merge => writer.merge(&status).await,
            Verb::Apply => writer.with_options("&force=true").write(Method::Apply, &status).await,
        };
        assert!(reply.code == 200 || reply.denying_rule().is_some(), "{}", reply.body);
        reply.code == 200
    }
}

/// Gives the last status of each controller behind the guard; `Null` for one that never rests even without it.
async fn compare(controllers: &[(Habits, Vec<Edit>)]) -> Vec<Value> {
    let plane = ControlPlane::start().await;
    let mut schema = keyed(conditions_schema(&json!({"type": "string"})));
    schema["x-kubernetes-preserve-unknown-fields"] = true.into();
    let api = plane.apply_crd(&crd_with_status("example.test", "Widget", &schema)).await;
    let run = async |number: usize, is_guarded: bool| {
        let (habits, edits) = &controllers[number];
        let mut widget = Widget { plane: &plane, api: &api, name: format!("{is_guarded}-{number}"), writer: None };
        controller::run(*habits, edits, &mut widget, is_guarded).await
    };
    let mut unguarded: Vec<Option<Vec<Rest>>> = Vec::new();
    for number in 0..controllers.len() {
        unguarded.push(run(number, false).await);
    }
    let _guard = Guard::registered(&plane, &["--mode=enforce"]).await;
    let mut ends = vec![Value::Null; controllers.len()];
    for (number, unguarded) in unguarded.iter().enumerate().filter_map(|(number, it)| Some((number, it.as_ref()?))) {
        println!("{:?}", controllers[number]);
        let guarded = run(number, true).await;
        controller::check_rests(unguarded, guarded.as_deref());
        ends[number] = guarded.unwrap().pop().unwrap().status;
    }
    ends
}

#[tokio::test]
async fn each_habit_that_a_denial_or_a_pin_would_wedge_converges() {
    let usual = Habits::default();
    let mirror = Habits { times: Times::Mirrored, compares: Compares::Stored, sets_last_sync: true, ..usual };
    let rows = [
        (Habits { order: Order::GenerationThenWait, ..usual }, Edit::Good, "Ready=True"),
        (Habits { fails: Fails::Stalled, ..usual }, Edit::Bad, "Ready=Unknown Stalled=True"),
        (Habits { fails: Fails::Degraded, ..usual }, Edit::Bad, "Ready=Unknown Degraded=True"),
        (Habits { left_available: true, ..usual }, Edit::Good, "Ready=True Available=True"),
        (usual, Edit::Suspend, "Ready=True"),
        (
            Habits { verb: Verb::Apply, order: Order::TwoWriters, publishes_image: true, ..usual },
            Edit::Good,
            "Ready=True",
        ),
        (mirror, Edit::Good, "Ready=True"),
    ];
    let ends = compare(&rows.map(|(habits, edit, _)| (habits, vec![Edit::Good, edit]))).await;
    let summary = |status: &Value| {
        let conditions = status["conditions"].as_array().unwrap().iter();
        let words: Vec<_> = conditions.map(|it| format!("{}={}", it["type"], it["status"]).replace('"', "")).collect();
        (status["observedGeneration"].clone(), words.join(" "))
    };
    assert_eq!(ends.iter().map(summary).collect::<Vec<_>>(), rows.map(|(.., words)| (json!(2), words.to_owned())));
}

#[tokio::test]
async fn a_sample_of_generated_controllers_ends_the_same_behind_a_real_api_server() {
    let mut state: u64 = std::env::var("STATUS_GUARD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut below = |sides: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        usize::try_from(state >> 40).unwrap() % sides
    };
    let sample: Vec<_> = (0..40).map(|_| Habits::generate(&mut below)).collect();
    let resting = compare(&sample).await.iter().filter(|end| !end.is_null()).count();
    assert!(resting >= 20, "only {resting} controllers rest");
}

#[tokio::test]
async fn an_applier_keeps_its_unkeyed_list_when_an_updater_drops_our_condition() {
    let plane = ControlPlane::start().await;
    let mut kinds = Vec::new();
    for (kind, ours) in [("Marked", "Deprecated"), ("Projected", "Ready")] {
        kinds.push((plane.apply_crd(&open_crd("example.test", kind)).await, ours));
    }
    let policies = [
        json!({"match": {"kinds": ["Marked"]}, "deprecation": {"when": "spec.old"}}),
        json!({"match": {"kinds": ["Projected"]}, "conditions": {"projectTo": "status.conditions"}}),
    ];
    let _guard = Guard::registered(&plane, &["--mode=enforce", &policy_flag(&plane, &policies)]).await;

    for (api, ours) in kinds {
        let applier = Writer::create(&plane, &api, "w", &json!({"spec": {"old": true}})).await;
        for (size, word) in ["True", "False", "True"].into_iter().enumerate() {
            let conditions = json!([plain("Linked", word)]);
            applier.write(Method::Apply, &json!({"conditions": conditions})).await.landed();
            let updated = applier.named("updater").merge(&json!({"conditions": conditions, "size": size})).await;
            assert_eq!(
                (&updated.landed()["conditions"][1]["type"], &updated.landed()["size"]),
                (&ours.into(), &size.into())
            );
        }
        // A real change of the list takes it from the applier, as it does without the guard.
        applier.named("updater").merge(&json!({"conditions": [plain("Other", "True")]})).await.landed();
        assert_eq!(applier.write(Method::Apply, &json!({"conditions": [plain("Linked", "True")]})).await.code, 409);
    }
}

#[tokio::test]
async fn the_reason_that_an_applier_never_sent_follows_its_word() {
    let plane = ControlPlane::start().await;
    let schema = keyed(conditions_schema(&json!({"type": "string"})));
    let api = plane.apply_crd(&crd_with_status("example.test", "Widget", &schema)).await;
    let chosen = policy_flag(&plane, &[json!({"match": {"kinds": ["Widget"]}, "mode": "Enforce"})]);
    let _guard = Guard::registered(&plane, &[&chosen]).await;
    let widget = Writer::create(&plane, &api, "w", &json!({})).await;
    for (word, expected) in [
        ("NotReady", json!(["False", "NotReady"])),
        ("Failed", json!(["False", "Failed"])),
        ("Error", json!(["False", "Error"])),
        ("True", json!(["True", null])),
    ] {
        let reply = widget.write(Method::Apply, &json!({"conditions": [{"type": "Ready", "status": word}]})).await;
        let ready = &reply.landed()["conditions"][0];
        assert_eq!(json!([ready["status"], ready["reason"]]), expected, "{word}");
    }
}

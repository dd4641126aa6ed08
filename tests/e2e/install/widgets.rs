//! Objects whose status shows whether the guard is at work.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kube::Api;
use kube::api::{DynamicObject, Patch, PatchParams};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::support::{ControlPlane, eventually, open_crd, until};

pub const WIDGETS: &str = "example.test/widgets/status";

#[derive(Clone)]
pub struct Widget {
    api: Api<DynamicObject>,
    head: Value,
    name: String,
}

impl Widget {
    /// A `Widget` of `example.test`, with its CRD.
    pub async fn create(plane: &ControlPlane) -> Self {
        Self::of(plane, &open_crd("example.test", "Widget")).await
    }

    pub async fn of(plane: &ControlPlane, crd: &Value) -> Self {
        let api_version = format!("{}/v1", crd["spec"]["group"].as_str().unwrap());
        let head = json!({"apiVersion": api_version, "kind": crd["spec"]["names"]["kind"]});
        Self { api: plane.apply_crd(crd).await, head, name: String::new() }.sibling("one").await
    }

    pub async fn sibling(&self, name: &str) -> Self {
        let mut object = self.head.clone();
        object["metadata"] = json!({"name": name});
        self.api.patch(name, &PatchParams::apply("tests"), &Patch::Apply(object)).await.unwrap();
        Self { name: name.to_owned(), ..self.clone() }
    }

    pub async fn write(&self, status: Value) -> kube::Result<DynamicObject> {
        self.api.patch_status(&self.name, &PatchParams::default(), &Patch::Merge(json!({"status": status}))).await
    }

    /// A dry run by the field manager `widget-operator`.
    pub async fn try_out(&self, status: Value) -> kube::Result<DynamicObject> {
        let params = PatchParams { field_manager: Some("widget-operator".into()), ..PatchParams::default() };
        self.api.patch_status(&self.name, &params.dry_run(), &Patch::Merge(json!({"status": status}))).await
    }

    /// Writes a misspelled status, and tells whether it was stored repaired.
    pub async fn is_guarded(&self) -> kube::Result<bool> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        // The API server would not validate a list that stays the same.
        let condition = json!({"type": "Up", "status": "true", "message": serial.to_string()});
        // Sent over and over at one generation, the word would be taken for a controller that undoes the repair.
        let edit = Patch::Merge(json!({"spec": {"serial": serial}}));
        match self.api.patch(&self.name, &PatchParams::default(), &edit).await {
            // The guard never sees an edit. Kubernetes 1.29 refuses it if the CRD has come to forbid the stored status.
            Err(kube::Error::Api(status)) if status.code == 422 => {}
            edited => drop(edited?),
        }
        let stored = self.write(json!({"conditions": [condition]})).await?;
        Ok(stored.data["status"]["conditions"][0]["status"] == "True")
    }

    /// Every write must land meanwhile.
    pub async fn becomes_guarded(&self, expected: bool) {
        until(&format!("being guarded is {expected}"), async || self.is_guarded().await.unwrap() == expected).await;
    }

    /// Asserts that a stale bump is denied, a legacy word repaired and a restamped condition not stored.
    pub async fn shows_the_headline_rules(&self) {
        self.becomes_guarded(true).await;
        let widget = self.sibling("headline").await;
        let edit = async |size| {
            let spec = Patch::Merge(json!({"spec": {"size": size}}));
            self.api.patch(&widget.name, &PatchParams::default(), &spec).await.unwrap().metadata.generation.unwrap()
        };
        let status = |generation, stamp, time: &str| {
            let ready =
                json!({"type": "Ready", "status": "True", "observedGeneration": stamp, "lastTransitionTime": time});
            json!({"observedGeneration": generation, "conditions": [ready]})
        };
        let first = edit(1).await;
        let stored = widget.write(status(first, first, "2024-01-01T00:00:00Z")).await.unwrap();
        let restamped = widget.write(status(first, first, "2024-01-02T00:00:00Z")).await.unwrap();
        assert_eq!(restamped.metadata.resource_version, stored.metadata.resource_version);

        let second = edit(2).await;
        let denial = widget.write(status(second, first, "2024-01-01T00:00:00Z")).await.unwrap_err();
        assert!(denial.to_string().contains("stale-condition: "), "{denial}");
        widget.write(status(second, second, "2024-01-01T00:00:00Z")).await.unwrap();
    }
}

/// Continuous status writes from three writers.
pub struct Traffic {
    writers: JoinSet<Tally>,
    sent: Arc<AtomicU64>,
    stop: CancellationToken,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub guarded: u64,
    pub unguarded: u64,
    pub failures: Vec<kube::Error>,
}

impl Traffic {
    pub async fn start(widget: &Widget) -> Self {
        Self::paced(widget, Duration::from_millis(30)).await
    }

    /// Each writer pauses between its writes, which leaves CPU for the rest of the test.
    pub async fn paced(widget: &Widget, pause: Duration) -> Self {
        let mut traffic = Self { writers: JoinSet::new(), sent: Arc::default(), stop: CancellationToken::new() };
        for name in ["first", "second", "third"] {
            let (widget, sent, stop) = (widget.sibling(name).await, Arc::clone(&traffic.sent), traffic.stop.clone());
            traffic.writers.spawn(async move {
                let mut tally = Tally::default();
                while !stop.is_cancelled() {
                    match widget.is_guarded().await {
                        Ok(true) => tally.guarded += 1,
                        Ok(false) => tally.unguarded += 1,
                        Err(error) => tally.failures.push(error),
                    }
                    sent.fetch_add(1, Ordering::Relaxed);
                    tokio::time::sleep(pause).await;
                }
                tally
            });
        }
        traffic.flows().await;
        traffic
    }

    /// Waits for thirty more writes.
    pub async fn flows(&self) {
        let goal = self.sent.load(Ordering::Relaxed) + 30;
        eventually("more writes are sent", async || {
            goal.checked_sub(self.sent.load(Ordering::Relaxed)).map_or(Ok(()), Err)
        })
        .await;
    }

    pub async fn stop(self) -> Tally {
        self.flows().await;
        self.stop.cancel();
        let total = self.writers.join_all().await.into_iter().fold(Tally::default(), |mut total, tally| {
            total.guarded += tally.guarded;
            total.unguarded += tally.unguarded;
            total.failures.extend(tally.failures);
            total
        });
        println!("{} writes guarded, {} unguarded, {} failed", total.guarded, total.unguarded, total.failures.len());
        total
    }

    /// Stops, and asserts that every write landed and went through the guard.
    pub async fn was_always_guarded(self) {
        let tally = self.stop().await;
        assert!(tally.failures.is_empty() && tally.unguarded == 0, "{tally:#?}");
    }
}

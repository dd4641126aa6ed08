//! `--backfill`: sends an empty status patch to each idle object that the webhook would repair.
//!
//! It keeps nothing but names, and works from the objects as they are. So a restart loses nothing, and replicas need no
//! leader: the patch is harmless when a peer was first.

mod queue;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use kube::api::{ListParams, Patch};
use kube::{Client, ResourceExt};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval, sleep};

use self::queue::{Preview, Queue};
use crate::client::kinds::Kind;
use crate::client::raw::RawObject;
use crate::client::request::{RequestError, as_manager, send};
use crate::client::watch::{Change, ObjectKey, Watch};
use crate::engine::review::{Engine, Purpose};
use crate::model::status::Object;
use crate::policy::Mode;
use crate::server::children::ChildReader;
use crate::server::readiness::{Readiness, Task};

/// For each resource and replica: at most 20 objects a second are read and patched.
const PAUSE_BETWEEN_OBJECTS: Duration = Duration::from_millis(50);
/// How often to look for a change of the policies or the CRD.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const LOOKUP_TIME: Duration = Duration::from_secs(5);
const PAGE_SIZE: u32 = 100;

/// Backfills each of the CRDs with these names. The future never ends.
pub(crate) fn run(
    names: Vec<String>,
    client: Client,
    engine: Arc<Engine>,
    children: Arc<ChildReader>,
    readiness: Readiness,
    registry: &mut Registry,
) -> impl Future<Output = ()> + use<> {
    let patches = Family::default();
    registry.register("status_guard_backfill_patches", "Empty status patches that backfill has sent", patches.clone());
    for name in &names {
        engine.set_backfilled(name, true);
    }
    async move {
        readiness.ready().await;
        let each = names.iter().map(async |name| {
            let (queue, is_forbidden) = Default::default();
            let backfill = Backfill {
                client: &client,
                engine: &engine,
                children: &children,
                name,
                queue,
                is_forbidden,
                patches: &patches,
            };
            tokio::join!(backfill.find(readiness.task("backfill-watch")), backfill.work(readiness.task("backfill")));
        });
        futures::future::join_all(each).await;
    }
}

struct Backfill<'a> {
    client: &'a Client,
    engine: &'a Engine,
    children: &'a ChildReader,
    name: &'a str,
    queue: Mutex<Queue>,
    /// Whether the last attempt to watch, and the last to patch, was forbidden.
    is_forbidden: Mutex<[bool; 2]>,
    patches: &'a Family<[(&'static str, &'static str); 1], Counter>,
}

impl Backfill<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kind(&self) -> Option<Kind> {
        Kind::of(&*self.engine.crds.named(self.name)?).filter(|kind| kind.has_subresource)
    }

    /// Without its rights, backfill would never set a completion time, so the webhook must not withhold one.
    fn note_rights(&self, is_patch: bool, error: Option<&RequestError>) {
        let mut is_forbidden = self.is_forbidden.lock().unwrap_or_else(PoisonError::into_inner);
        is_forbidden[usize::from(is_patch)] = error.and_then(RequestError::code) == Some(403);
        self.engine.set_backfilled(self.name, *is_forbidden == [false; 2]);
    }

    /// Queues the objects that need a repair. All are judged again when a policy or the CRD changes.
    async fn find(&self, mut task: Task) {
        let revision = || {
            let crd = self.engine.crds.named(self.name)?;
            self.engine.crds.get(&crd.group, &crd.kind, Timestamp::now()).map(|known| known.revision)
        };
        let version = || (self.engine.policies().serial, revision());
        let mut watch = None;
        loop {
            let listed = version();
            let changed = async {
                while version() == listed {
                    sleep(POLL_INTERVAL).await;
                }
            };
            let Some(kind) = self.kind() else {
                task.failed(format!("cannot backfill {}: there is no such CRD with a status subresource", self.name));
                changed.await;
                continue;
            };
            let api = kind.api(self.client, None);
            let watch = watch.get_or_insert_with(|| Watch::new(api.clone(), &ListParams::default().limit(PAGE_SIZE)));
            watch.restart(api);
            tokio::select! {
                () = self.follow(watch, &mut task) => {}
                () = changed => {}
            }
        }
    }

    async fn follow(&self, watch: &mut Watch<RawObject>, task: &mut Task) {
        loop {
            match watch.next().await {
                Change::Listed(object) | Change::Applied(object) => {
                    let preview = self.preview(&object.json, None).await;
                    self.queue().see(&ObjectKey::of(&object), &preview, Instant::now());
                }
                Change::Removed(key) => self.queue().forget(&key),
                Change::Synced => {
                    self.note_rights(false, None);
                    task.succeeded();
                }
                Change::Interrupted(error) if error.code() == Some(410) => {}
                Change::Interrupted(error) => {
                    self.note_rights(false, Some(&error));
                    task.failed(format!("cannot backfill {}: {error}", self.name));
                }
            }
        }
    }

    /// What an empty patch would do to the object. Without `children`, a run's are taken to have finished.
    async fn preview(&self, json: &str, children: Option<&ChildReader>) -> Preview {
        let Ok(object) = serde_json::from_str::<Object<'_>>(json) else { return Preview::default() };
        let written = object.with_a_status();
        let mut review = self.engine.review(&object, &written, Timestamp::now());
        if review.policy.mode != Mode::Enforce {
            return Preview::default();
        }
        let needs_children = !review.children_needed(Purpose::Mutate).is_empty();
        // A child that is slow to read may still be running.
        if let Some(children) = children
            && children
                .read(self.engine, &mut review, LOOKUP_TIME)
                .await
                .iter()
                .any(|it| ["timeout", "error"].contains(&it.reason))
        {
            return Preview { repairs: None, needs_children };
        }
        let (outcome, mut digest) = (review.run(Purpose::Mutate), DefaultHasher::new());
        (&outcome.stored_repairs, &object.uid, object.generation, self.engine.policies().serial).hash(&mut digest);
        Preview { repairs: (!outcome.patch.is_empty()).then(|| digest.finish()), needs_children }
    }

    async fn work(&self, mut task: Task) {
        let mut turns = interval(PAUSE_BETWEEN_OBJECTS);
        turns.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            turns.tick().await;
            let key = self.queue().next(Instant::now());
            if let Some((key, kind)) = key.and_then(|key| Some((key, self.kind()?))) {
                task.report(
                    self.patch(&key, &kind).await.map_err(|error| format!("cannot backfill {}: {error}", self.name)),
                );
            }
        }
    }

    async fn patch(&self, key: &ObjectKey, kind: &Kind) -> Result<(), RequestError> {
        let api = kind.api(self.client, key.namespace());
        let Some(object) = send(api.get_opt(key.name())).await? else { return Ok(()) };
        let version = object.resource_version();
        let preview = self.preview(&object.json, Some(self.children)).await;
        if preview.repairs.is_none() {
            self.queue().wait(key, &preview, Instant::now());
            return Ok(());
        }
        let patched = send(api.patch_status(key.name(), &as_manager(), &Patch::Merge(json!({"status": {}})))).await;
        self.note_rights(true, patched.as_ref().err());
        let result = match &patched {
            Ok(patched) if patched.resource_version() != version => {
                self.queue().done(key, &preview);
                "stored"
            }
            // The webhook is not called for it, as in an excluded namespace.
            Ok(_) => "unchanged",
            Err(_) => "failed",
        };
        self.patches.get_or_create(&[("result", result)]).inc();
        patched.map(drop)
    }
}

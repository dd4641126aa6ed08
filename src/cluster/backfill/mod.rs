//! `--backfill`: sends an empty status patch to each idle object that the webhook would repair.
//!
//! It keeps nothing but names, and works from the objects as they are. So a restart loses nothing, and replicas need no
//! leader: the patch is harmless when a peer was first.

mod queue;

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use futures::TryStreamExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, TypeMeta};
use kube::runtime::watcher::{self, Event};
use kube::{Api, Client, ResourceExt};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval, sleep};

use self::queue::{Key, Queue};
use super::connect::describe;
use super::request::{as_manager, in_time};
use crate::schema::Definition;
use crate::status::Object;
use crate::webhook::admission::{Admission, Preview};
use crate::webhook::health::{Health, Task};

/// For each resource and replica: at most 20 objects a second are read and patched.
const PAUSE_BETWEEN_OBJECTS: Duration = Duration::from_millis(50);
const PAUSE_BETWEEN_LISTS: Duration = Duration::from_secs(2);
const PAGE_SIZE: u32 = 100;

/// The resources of `--backfill`, by CRD name, and whether the guard has the rights that each needs.
#[derive(Clone, Default)]
pub(crate) struct Backfilled(Arc<BTreeMap<String, Rights>>);

#[derive(Default)]
struct Rights {
    may_not_watch: AtomicBool,
    may_not_patch: AtomicBool,
}

impl Backfilled {
    pub(crate) fn new(names: &[String]) -> Self {
        Self(Arc::new(names.iter().map(|name| (name.clone(), Rights::default())).collect()))
    }

    /// Whether a repair that is put off now will be made later.
    pub(crate) fn covers(&self, crd: &Definition) -> bool {
        let rights = || self.0.get(&format!("{}.{}", crd.plural, crd.group));
        !self.0.is_empty()
            && rights()
                .is_some_and(|it| ![&it.may_not_watch, &it.may_not_patch].iter().any(|it| it.load(Ordering::Relaxed)))
    }

    /// The future never ends.
    pub(crate) fn run(
        self,
        client: Client,
        admission: Arc<Admission>,
        health: Health,
        registry: &mut Registry,
    ) -> impl Future<Output = ()> + use<> {
        let patches = Family::default();
        registry.register(
            "status_guard_backfill_patches",
            "Empty status patches that backfill has sent",
            patches.clone(),
        );
        async move {
            health.ready().await;
            let each = self.0.iter().map(async |(name, rights)| {
                let backfill = Backfill {
                    client: &client,
                    admission: &admission,
                    name,
                    rights,
                    queue: Mutex::default(),
                    patches: &patches,
                };
                tokio::join!(backfill.find(health.task("backfill-watch")), backfill.work(health.task("backfill")));
            });
            futures::future::join_all(each).await;
        }
    }
}

struct Backfill<'a> {
    client: &'a Client,
    admission: &'a Admission,
    name: &'a str,
    rights: &'a Rights,
    queue: Mutex<Queue>,
    patches: &'a Family<[(&'static str, &'static str); 1], Counter>,
}

impl Backfill<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn resource(&self) -> Result<ApiResource> {
        let crd = self.admission.definition_named(self.name).context("the cluster has no such CRD")?;
        let versions = crd.versions.iter().filter(|version| version.served && version.has_status);
        let version = versions.min_by_key(|version| !version.storage).context("it has no status subresource")?;
        Ok(ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(&crd.group, &version.name, &crd.kind), &crd.plural))
    }

    /// Queues the objects that need a repair. All are judged again when a policy or the CRD changes.
    async fn find(&self, mut task: Task) {
        loop {
            let (policies, crd) = (self.admission.policies(), self.admission.definition_named(self.name));
            let changed = async {
                let crd_now = || self.admission.definition_named(self.name).as_ref().map(Arc::as_ptr);
                while Arc::ptr_eq(&policies, &self.admission.policies()) && crd_now() == crd.as_ref().map(Arc::as_ptr) {
                    sleep(PAUSE_BETWEEN_LISTS).await;
                }
            };
            let Some(error) = (tokio::select! { ended = self.watch(&mut task) => ended.err(), () = changed => None })
            else {
                continue;
            };
            task.failed(format!("cannot backfill {}: {error:#}", self.name));
            sleep(PAUSE_BETWEEN_LISTS).await;
        }
    }

    async fn watch(&self, task: &mut Task) -> Result<()> {
        use watcher::Error::{InitialListFailed, WatchError, WatchStartFailed};
        let resource = self.resource()?;
        let api = Api::<DynamicObject>::all_with(self.client.clone(), &resource);
        let mut events = pin!(watcher::watcher(api, watcher::Config::default().page_size(PAGE_SIZE).timeout(60)));
        loop {
            match events.try_next().await {
                Ok(Some(Event::Init)) => self.queue().start_list(),
                Ok(Some(Event::InitDone)) => {
                    self.queue().end_list();
                    self.rights.may_not_watch.store(false, Ordering::Relaxed);
                    task.succeeded();
                }
                Ok(Some(Event::InitApply(object) | Event::Apply(object))) => {
                    let (key, preview) = (Key::of(&object), self.preview(object, &resource, false).await);
                    self.queue().see(key, &preview, Instant::now());
                }
                Ok(Some(Event::Delete(object))) => self.queue().forget(&Key::of(&object)),
                Ok(None) => return Ok(()),
                Err(WatchError(status)) if status.code == 410 => {}
                Err(InitialListFailed(error) | WatchStartFailed(error)) => {
                    self.rights.may_not_watch.fetch_or(is_forbidden(&error), Ordering::Relaxed);
                    return Err(anyhow!(describe(&error)));
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    async fn preview(&self, mut object: DynamicObject, resource: &ApiResource, reads_children: bool) -> Preview {
        object.types = Some(TypeMeta { api_version: resource.api_version.clone(), kind: resource.kind.clone() });
        let json = serde_json::to_string(&object).unwrap_or_default();
        let Ok(object) = serde_json::from_str::<Object<'_>>(&json) else { return Preview::default() };
        self.admission.preview(&object, reads_children).await
    }

    async fn work(&self, mut task: Task) {
        let mut turns = interval(PAUSE_BETWEEN_OBJECTS);
        turns.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            turns.tick().await;
            let (Some(key), Ok(resource)) = ({ self.queue().next(Instant::now()) }, self.resource()) else { continue };
            let result = self.patch(&key, &resource).await;
            if result.as_ref().is_err_and(is_forbidden) {
                self.rights.may_not_patch.store(true, Ordering::Relaxed);
            }
            task.report(result.map_err(|error| format!("cannot backfill {}: {}", self.name, describe(&error))));
        }
    }

    async fn patch(&self, key: &Key, resource: &ApiResource) -> kube::Result<()> {
        let api: Api<DynamicObject> = match &key.namespace {
            Some(namespace) => Api::namespaced_with(self.client.clone(), namespace, resource),
            None => Api::all_with(self.client.clone(), resource),
        };
        let Some(object) = in_time(api.get_opt(&key.name)).await? else { return Ok(()) };
        let version = object.resource_version();
        let preview = self.preview(object, resource, true).await;
        if preview.repairs.is_empty() {
            self.queue().wait(key, &preview, Instant::now());
            return Ok(());
        }
        let patched = in_time(api.patch_status(&key.name, &as_manager(), &Patch::Merge(json!({"status": {}})))).await;
        // Nothing changes where the webhook is not called, as in an excluded namespace.
        let is_stored = patched.as_ref().is_ok_and(|patched| patched.resource_version() != version);
        let result = if is_stored {
            "stored"
        } else if patched.is_ok() {
            "unchanged"
        } else {
            "failed"
        };
        self.patches.get_or_create(&[("result", result)]).inc();
        if is_stored {
            self.rights.may_not_patch.store(false, Ordering::Relaxed);
            self.queue().done(key, &preview);
        }
        patched.map(drop)
    }
}

fn is_forbidden(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status) if status.code == 403)
}

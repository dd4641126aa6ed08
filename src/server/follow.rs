//! Watches that outlast every failure, and say what is wrong meanwhile.

use std::collections::HashSet;
use std::fmt::Debug;
use std::pin::pin;

use futures::StreamExt;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Resource, ResourceExt};
use serde::de::DeserializeOwned;

use crate::client::request::{LONGEST_PAUSE, RequestError, TIMEOUT, pauses};
use crate::server::readiness::Task;

/// A watch is renewed this often, which is also how a dead connection is noticed.
const WATCH_SECONDS: u32 = 60;

pub(crate) enum Change<K> {
    Applied(K),
    /// With the object's name.
    Removed(String),
    /// Every change so far has been told, and more will follow as they happen.
    Synced,
    /// Changes may be missed until the next `Synced`.
    Interrupted,
}

pub(crate) struct Follower<K> {
    api: Api<K>,
    config: watcher::Config,
    task: Task,
    known: HashSet<String>,
    pauses: backon::ExponentialBackoff,
}

impl<K: Resource + Clone + DeserializeOwned + Debug + Send + 'static> Follower<K> {
    pub(crate) fn all(api: Api<K>, page_size: u32, task: Task) -> Self {
        let config = watcher::Config::default().timeout(WATCH_SECONDS).page_size(page_size);
        Self { api, config, task, known: HashSet::new(), pauses: pauses() }
    }

    /// Needs rights only to the one name.
    pub(crate) fn named(api: Api<K>, name: &str, task: Task) -> Self {
        let follower = Self::all(api, 1, task);
        Self { config: follower.config.fields(&format!("metadata.name={name}")), ..follower }
    }

    /// Never returns. A resource that the cluster does not serve has no objects.
    pub(crate) async fn run(mut self, mut tell: impl FnMut(Change<K>) + Send) {
        loop {
            let error = self.list_and_watch(&mut tell).await;
            match error.code() {
                Some(410) => {
                    tell(Change::Interrupted);
                    tracing::debug!("a watch expired; listing again");
                }
                Some(404) => self.finish_list(HashSet::new(), &mut tell),
                _ => {
                    tell(Change::Interrupted);
                    self.task.failed(error);
                }
            }
            tokio::time::sleep(self.pauses.next().unwrap_or(LONGEST_PAUSE)).await;
        }
    }

    /// kube's watcher would resume after a failure, but it could not tell us that it has. A new list does.
    async fn list_and_watch(&mut self, tell: &mut (impl FnMut(Change<K>) + Send)) -> RequestError {
        let mut events = pin!(watcher::watcher(self.api.clone(), self.config.clone()));
        let mut listed = Some(HashSet::new());
        let started = tokio::time::Instant::now();
        loop {
            let event = match listed {
                Some(_) => tokio::time::timeout(TIMEOUT, events.next()).await.ok().flatten(),
                None => events.next().await,
            };
            match event {
                None => return RequestError::Timeout,
                Some(Err(error)) => {
                    if started.elapsed() > LONGEST_PAUSE {
                        self.pauses = pauses();
                    }
                    return request_error(error);
                }
                Some(Ok(Event::Init)) => listed = Some(HashSet::new()),
                Some(Ok(Event::InitDone)) => self.finish_list(listed.take().unwrap_or_default(), tell),
                Some(Ok(Event::InitApply(object) | Event::Apply(object))) => {
                    self.known.insert(object.name_any());
                    listed.as_mut().map(|listed| listed.insert(object.name_any()));
                    tell(Change::Applied(object));
                }
                Some(Ok(Event::Delete(object))) => {
                    self.known.remove(&object.name_any());
                    tell(Change::Removed(object.name_any()));
                }
            }
        }
    }

    fn finish_list(&mut self, listed: HashSet<String>, tell: &mut impl FnMut(Change<K>)) {
        for name in self.known.difference(&listed) {
            tell(Change::Removed(name.clone()));
        }
        self.known = listed;
        self.task.succeeded();
        tell(Change::Synced);
    }
}

/// A watcher's error as that of the request behind it.
pub(crate) fn request_error(error: watcher::Error) -> RequestError {
    use watcher::Error::{InitialListFailed, NoResourceVersion, WatchError, WatchFailed, WatchStartFailed};
    RequestError::Failed(match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => error,
        WatchError(status) => kube::Error::Api(status),
        NoResourceVersion => kube::Error::Service(error.into()),
    })
}

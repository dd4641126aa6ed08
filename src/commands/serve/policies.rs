//! Policies from files, reloaded on change, and joined with the cluster's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use crate::engine::quota_map::digest;
use crate::engine::review::Engine;
use crate::files::{self, PolicyFile};
use crate::policy::{Settings, StatusPolicy};
use crate::server::readiness::Task;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) enum PolicySource {
    Files,
    Cluster,
}

/// The policies of both sources.
pub(super) struct Policies {
    engine: Arc<Engine>,
    settings: Settings,
    by_source: Mutex<[Vec<StatusPolicy>; 2]>,
}

impl Policies {
    pub(super) fn new(engine: Arc<Engine>, settings: Settings) -> Arc<Self> {
        engine.set_policies(settings, Vec::new());
        Arc::new(Self { engine, settings, by_source: Mutex::default() })
    }

    pub(super) fn set(&self, source: PolicySource, policies: Vec<StatusPolicy>) {
        let mut by_source = self.by_source.lock();
        by_source[source as usize] = policies;
        self.engine.set_policies(self.settings, by_source.concat());
    }
}

/// Each file's inode, length and change time. A swap of symlinks changes the first.
type Snapshot = BTreeMap<PathBuf, Option<u64>>;

pub(super) struct PolicyFiles {
    paths: Vec<PathBuf>,
    policies: Arc<Policies>,
    loaded: Snapshot,
    last_good: BTreeMap<PathBuf, PolicyFile>,
    problems: Vec<String>,
}

/// A copy can keep the size and the time of modification, so Unix has better signs of a change.
#[cfg(unix)]
fn version_of(file: &fs::Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    digest((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

#[cfg(not(unix))]
fn version_of(file: &fs::Metadata) -> u64 {
    digest((file.len(), file.modified().ok(), file.created().ok()))
}

impl PolicyFiles {
    /// At the start there is no good version to fall back on, so any fault is an error.
    pub(super) fn load(paths: Vec<PathBuf>, policies: Arc<Policies>) -> Result<Self> {
        let mut files =
            Self { paths, policies, loaded: Snapshot::new(), last_good: BTreeMap::new(), problems: Vec::new() };
        files.reload(files.snapshot()?);
        ensure!(files.problems.is_empty(), "{}", files.problems.join("; "));
        Ok(files)
    }

    pub(super) async fn follow(mut self, mut task: Task) {
        let mut previous = self.loaded.clone();
        self.warn_of_mismatches();
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let snapshot = match self.snapshot() {
                Ok(snapshot) => snapshot,
                Err(error) => {
                    task.failed(format!("{error:#}; the policies stay as they were"));
                    continue;
                }
            };
            // A file that is still being written may be empty, or valid and incomplete. Wait until it holds still.
            if snapshot != self.loaded && snapshot == previous {
                self.reload(snapshot.clone());
                tracing::info!(
                    count = self.last_good.values().map(|file| file.policies.len()).sum::<usize>(),
                    "reloaded the policy files"
                );
                self.warn_of_mismatches();
            }
            previous = snapshot;
            match self.problems.as_slice() {
                [] => task.succeeded(),
                problems => task.failed(format!("{}; the last good version stays in force", problems.join("; "))),
            }
        }
    }

    fn warn_of_mismatches(&self) {
        for file in self.last_good.values() {
            for warning in files::policy_warnings(&file.policies, &self.policies.engine) {
                tracing::warn!("{warning}");
            }
        }
    }

    fn snapshot(&self) -> Result<Snapshot> {
        let observed = |path: &Path| {
            let metadata = fs::metadata(path).ok().filter(|it| it.is_file() && !files::is_standard_input(path))?;
            Some(version_of(&metadata))
        };
        Ok(files::list(&self.paths)?.into_iter().map(|path| (path.clone(), observed(&path))).collect())
    }

    fn reload(&mut self, snapshot: Snapshot) {
        self.problems.clear();
        self.last_good.retain(|path, _| snapshot.contains_key(path));
        for (path, observed) in &snapshot {
            // A pipe can be read only once.
            if observed.is_none() && self.last_good.contains_key(path) {
                continue;
            }
            match PolicyFile::read(path, self.paths.contains(path), self.policies.engine.rules.catalog()) {
                Ok(file) => {
                    file.skipped.iter().for_each(|skipped| tracing::info!("skipped {skipped}"));
                    self.last_good.insert(path.clone(), file);
                }
                Err(error) => self.problems.push(error.to_string()),
            }
        }
        self.loaded = snapshot;
        let in_force = self.last_good.values().flat_map(|file| &file.policies);
        self.policies.set(PolicySource::Files, in_force.cloned().collect());
    }
}

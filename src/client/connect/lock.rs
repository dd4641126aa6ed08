//! Rewrites a kubeconfig under the lock that kubectl takes: the file `PATH.lock`, which exists while it is held.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use backon::{ConstantBuilder, Retryable};
use tokio::sync::{RwLock, RwLockReadGuard};

use crate::files::private;

/// Five seconds in all.
const RETRIES: ConstantBuilder = ConstantBuilder::new().with_delay(Duration::from_millis(50)).with_max_times(100);

/// Each rewrite holds this for reading, so that the process can wait for them all.
static REWRITES: RwLock<()> = RwLock::const_new(());

/// Call this before the process exits, so that it neither loses new tokens nor leaves kubectl locked out.
pub(crate) async fn finish_saving() {
    drop(REWRITES.write().await);
}

/// Dropping it releases the lock.
pub(super) struct LockedFile {
    lock: PathBuf,
    /// With links resolved, so that a link stays one.
    target: PathBuf,
    /// The new version, until it is complete.
    draft: PathBuf,
    _rewrite: RwLockReadGuard<'static, ()>,
}

impl LockedFile {
    /// Fails unless the file can be rewritten, so that the caller knows before it has anything to lose.
    pub(super) async fn open(path: &Path) -> Result<Self> {
        let (lock, target) = (path.with_added_extension("lock"), path.canonicalize()?);
        let rewrite = REWRITES.read().await;
        let is_held = |error: &io::Error| error.kind() == ErrorKind::AlreadyExists;
        match (|| async { File::create_new(&lock) }).retry(RETRIES).when(is_held).await {
            Err(error) if is_held(&error) => bail!("{} exists; delete it if no kubectl is running", lock.display()),
            created => created.with_context(|| format!("cannot create {}", lock.display()))?,
        };
        let draft = target.with_added_extension(format!("{:08x}.tmp", fastrand::u32(..)));
        let file = Self { lock, target, draft, _rewrite: rewrite };

        let original = OpenOptions::new().write(true).open(&file.target)?.metadata()?;
        let mut draft = private::options().write(true).create_new(true).open(&file.draft)?;
        // Under sudo, the file must stay its user's. Only root may give a file away, so this may fail.
        #[cfg(unix)]
        fchown(&draft, Some(original.uid()), Some(original.gid())).ok();
        draft.set_permissions(original.permissions())?;
        // This finds a full disk now, and keeps the space.
        draft.write_all(&fs::read(&file.target)?)?;
        Ok(file)
    }

    /// A reader sees the old text or the new, and so does everyone after a crash.
    pub(super) fn replace(self, text: &str) -> io::Result<()> {
        let mut draft = OpenOptions::new().write(true).open(&self.draft)?;
        draft.write_all(text.as_bytes())?;
        draft.set_len(text.len() as u64)?;
        draft.sync_all()?;
        // A file that is mounted by itself, as into a container, can only be written in place.
        fs::rename(&self.draft, &self.target).or_else(|_| fs::write(&self.target, text))
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        fs::remove_file(&self.draft).ok();
        fs::remove_file(&self.lock).ok();
    }
}

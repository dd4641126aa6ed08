//! Certificates in files, reloaded when they change.
//!
//! The files are polled: a mounted Secret changes by a swap of symlinks, which a watch on the file would miss.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::server::readiness::Task;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// As much as a Secret can hold.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Hands the files' contents to `apply` now. The future does so again after each change, and never ends.
pub(crate) fn load<const N: usize, F: Fn(&[Vec<u8>; N]) -> Result<()>>(
    paths: [&PathBuf; N],
    mut task: Task,
    apply: F,
) -> Result<impl Future<Output = ()> + use<N, F>> {
    let (paths, mut applied) = (paths.map(PathBuf::clone), None);
    let mut reload = move || -> Result<()> {
        let mut contents = [const { Vec::new() }; N];
        for (path, content) in paths.iter().zip(&mut contents) {
            read(path, content).with_context(|| format!("cannot read {}", path.display()))?;
        }
        if applied.as_ref() != Some(&contents) {
            let names = || paths.each_ref().map(|path| path.display().to_string()).join(" with ");
            apply(&contents).with_context(|| format!("cannot use {}", names()))?;
            applied = Some(contents);
        }
        Ok(())
    };
    reload()?;
    Ok(async move {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            task.report(reload().map_err(|error| format!("{error:#}; the last good version stays in use")));
        }
    })
}

fn read(path: &Path, content: &mut Vec<u8>) -> Result<()> {
    let length = File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(content)?;
    ensure!(length as u64 <= MAX_FILE_BYTES, "it is over 1 MiB");
    Ok(())
}

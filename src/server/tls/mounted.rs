//! Certificates in files, reloaded when they change.
//!
//! The files are polled: a mounted Secret changes by a swap of symlinks, which a watch on the file would miss.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::{Acceptor, Anchor, Bundle, Identity};
use crate::server::readiness::Task;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// As much as a Secret can hold.
const MAX_FILE_BYTES: u64 = 1 << 20;

type Apply<const N: usize> = Box<dyn Fn(&[Vec<u8>; N]) -> Result<()> + Send>;

/// Files that are put to use together.
pub(crate) struct Mounted<const N: usize> {
    paths: [PathBuf; N],
    applied: Option<[Vec<u8>; N]>,
    apply: Apply<N>,
}

/// Serves a certificate and its key.
pub(crate) fn identity(certificate: PathBuf, key: PathBuf, acceptor: Arc<Acceptor>) -> Result<Mounted<2>> {
    Mounted::load(
        [certificate, key],
        Box::new(move |[certificate, key]| {
            let identity = Identity::from_pem(certificate, key)?;
            ensure!(identity.expires > Timestamp::now(), "the certificate expired at {}", identity.expires);
            acceptor.present(identity);
            Ok(())
        }),
    )
}

/// Requires clients to have a certificate from the CAs in a file.
pub(crate) fn client_authorities(path: PathBuf, acceptor: Arc<Acceptor>) -> Result<Mounted<1>> {
    authorities(path, move |bundle| acceptor.require_clients_of(&bundle))
}

/// Hands the certificates in a file to `apply`.
pub(crate) fn authorities(path: PathBuf, apply: impl Fn(Bundle) -> Result<()> + Send + 'static) -> Result<Mounted<1>> {
    Mounted::load(
        [path],
        Box::new(move |[pem]| {
            let bundle = Anchor::read_bundle(pem);
            ensure!(!bundle.is_empty(), "there is no PEM certificate");
            apply(bundle)
        }),
    )
}

impl<const N: usize> Mounted<N> {
    fn load(paths: [PathBuf; N], apply: Apply<N>) -> Result<Self> {
        let mut mounted = Self { paths, applied: None, apply };
        mounted.reload()?;
        Ok(mounted)
    }

    pub(crate) async fn follow(mut self, mut task: Task) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            task.report(self.reload().map_err(|error| format!("{error:#}; the last good version stays in use")));
        }
    }

    fn reload(&mut self) -> Result<()> {
        let mut contents = [const { Vec::new() }; N];
        for (path, content) in self.paths.iter().zip(&mut contents) {
            read(path, content).with_context(|| format!("cannot read {}", path.display()))?;
        }
        if self.applied.as_ref() != Some(&contents) {
            let names = || self.paths.each_ref().map(|path| path.display().to_string()).join(" with ");
            (self.apply)(&contents).with_context(|| format!("cannot use {}", names()))?;
            self.applied = Some(contents);
        }
        Ok(())
    }
}

fn read(path: &Path, content: &mut Vec<u8>) -> Result<()> {
    let length = File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(content)?;
    ensure!(length as u64 <= MAX_FILE_BYTES, "it is over 1 MiB");
    Ok(())
}

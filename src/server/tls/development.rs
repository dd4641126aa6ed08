//! The CA of a guard that was given no certificate, kept in a folder so that clients can go on trusting it.

use std::fs;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::authority::Authority;
use super::trust::Anchor;
use crate::files;

const FOLDER: &str = "certs";
/// The CA's key and certificate. No other program's file is likely to have this name.
const PRIVATE_FILE: &str = "status-guard-ca.pem";
const PUBLIC_FILE: &str = "ca.crt";

/// A leaf lasts as long as a process could run, and no longer than Apple's TLS libraries accept.
pub(crate) const LEAF_LIFETIME: Duration = Duration::from_hours(800 * 24);
const CA_LIFETIME: Duration = Duration::from_hours(3650 * 24);

/// The CA in `certs/`, which is made on first use. Where that folder cannot be written, a CA in memory.
pub(crate) fn authority(now: Timestamp) -> Result<Authority> {
    load_or_create(Path::new(FOLDER), now).or_else(|error| {
        tracing::warn!("cannot keep a development CA in {FOLDER}/, so it stays in memory: {error:#}");
        Authority::generate(now, CA_LIFETIME)
    })
}

fn load_or_create(folder: &Path, now: Timestamp) -> Result<Authority> {
    if fs::create_dir(folder).is_ok() {
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    let mut private = files::private::options().read(true).write(true).create(true).open(folder.join(PRIVATE_FILE))?;
    // Guards that start together must end up with one CA.
    private.lock()?;
    let mut pem = Vec::new();
    private.read_to_end(&mut pem)?;
    let authority = if let Ok(authority) = Authority::from_pem(&pem, &pem, now) {
        authority
    } else {
        let authority = Authority::generate(now, CA_LIFETIME)?;
        private.set_len(0)?;
        private.rewind()?;
        private.write_all([authority.key_pem(), &authority.anchor.pem()].concat().as_bytes())?;
        authority
    };
    publish(&folder.join(PUBLIC_FILE), &authority)?;
    Ok(authority)
}

fn publish(path: &Path, authority: &Authority) -> Result<()> {
    let existing = fs::read(path).unwrap_or_default();
    let anchors = Anchor::read_bundle(&existing);
    if !anchors.contains(&authority.anchor) {
        // Many projects have a certs/ca.crt of their own, which must not be lost.
        ensure!(existing.is_empty() || anchors.iter().any(Authority::is_ours), "{} is not ours", path.display());
        fs::write(path, authority.anchor.pem())?;
    }
    tracing::info!("using a development certificate; clients can trust {}", path.display());
    Ok(())
}

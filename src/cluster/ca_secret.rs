//! Self-managed certificates: replicas share a CA through one Secret, and each signs its own leaf in memory.
//!
//! There is no leader. Every write is under a `resourceVersion`, and whoever loses reads what the winner wrote.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jiff::Timestamp;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ObjectMeta, Patch, PatchParams};
use kube::{Api, ResourceExt};
use serde_json::json;
use tokio::sync::watch;

use super::follow::{Change, Follower};
use super::registration::{Demands, Published};
use super::request::{MANAGER, as_manager, race, set_fields};
use crate::tls::{Acceptor, Anchor, Keyring, Lifetimes};
use crate::webhook::health::{Health, Hold};

/// Time for a `caBundle` that we have seen to reach every API server.
const BUNDLE_DELAY: Duration = Duration::from_secs(1);
/// A rotation is in no hurry, so it allows for an API server that lags far more.
const ROTATION_DELAY: Duration = Duration::from_mins(1);
const TICK: Duration = Duration::from_millis(500);

pub(crate) struct CaSecret {
    pub(crate) api: Api<Secret>,
    pub(crate) name: String,
    pub(crate) leaf_names: Vec<String>,
    pub(crate) lifetimes: Lifetimes,
    pub(crate) acceptor: Arc<Acceptor>,
    pub(crate) demands: Demands,
}

#[derive(Clone, Default)]
struct Stored {
    secret: Option<Secret>,
    is_synced: bool,
}

#[derive(Default)]
struct Memory {
    /// The last good one, which outlasts the Secret.
    keyring: Option<Keyring>,
    ownership: ObjectMeta,
    leaf: Option<Leaf>,
    trusted_since: BTreeMap<Anchor, Instant>,
}

struct Leaf {
    issuer: Anchor,
    renew_at: Timestamp,
}

impl Memory {
    fn is_trusted(&self, anchor: &Anchor, delay: Duration) -> bool {
        self.trusted_since.get(anchor).is_some_and(|since| since.elapsed() >= delay)
    }
}

impl CaSecret {
    /// Never returns. Releases `certified` once the API server trusts the leaf.
    pub(crate) async fn run(self, published: watch::Receiver<Published>, certified: Hold, health: Health) {
        let (sender, stored) = watch::channel(Stored::default());
        let follow = Follower::named(self.api.clone(), &self.name, health.task("watch-ca-secret")).run(|change| {
            sender.send_modify(|stored| match change {
                Change::Applied(secret) => stored.secret = Some(secret),
                Change::Removed(_) => stored.secret = None,
                Change::Synced => stored.is_synced = true,
                Change::Interrupted => stored.is_synced = false,
            });
        });
        tokio::join!(follow, self.keep(stored, published, certified, &health));
    }

    async fn keep(
        &self,
        mut stored: watch::Receiver<Stored>,
        published: watch::Receiver<Published>,
        certified: Hold,
        health: &Health,
    ) {
        let (mut secret_task, mut leaf_task) = (health.task("ca-secret"), health.task("certificate"));
        let (mut memory, mut certified) = (Memory::default(), Some(certified));
        loop {
            let since = |anchor| {
                let since = memory.trusted_since.get(&anchor).copied().unwrap_or_else(Instant::now);
                (anchor, since)
            };
            memory.trusted_since = published.borrow().trusted().into_iter().map(since).collect();

            let seen = stored.borrow_and_update().clone();
            if seen.is_synced {
                let result = self.keep_secret(seen.secret, &mut memory).await;
                secret_task.report(result.with_context(|| format!("cannot write the Secret {}", self.name)));
            }
            leaf_task.report(self.keep_leaf(&mut memory));
            certified.take_if(|_| memory.leaf.is_some());
            tokio::time::timeout(TICK, stored.changed()).await.ok();
        }
    }

    async fn keep_secret(&self, secret: Option<Secret>, memory: &mut Memory) -> Result<()> {
        let Some(secret) = secret else { return self.create_empty(&memory.ownership).await };
        memory.ownership = ownership(&secret);
        let now = Timestamp::now();
        let read = Keyring::read(|name| Some(secret.data.as_ref()?.get(name)?.0.as_slice()), now);
        let next = match &read {
            Ok(keyring) => {
                memory.keyring = Some(keyring.clone());
                let delay = (self.lifetimes.leaf / 4).clamp(BUNDLE_DELAY, ROTATION_DELAY);
                keyring.advance(now, self.lifetimes, |anchor| memory.is_trusted(anchor, delay))?
            }
            Err(_) => Some(Keyring::replacement(memory.keyring.as_ref(), now, self.lifetimes)?),
        };
        let Some(next) = next else { return Ok(()) };

        let data: BTreeMap<_, _> = next.files().into_iter().map(|(name, pem)| (name, ByteString(pem.into()))).collect();
        let patch = set_fields(secret.metadata.resource_version.as_deref(), vec![("/data".to_owned(), json!(data))])?;
        if race(self.api.patch(&self.name, &as_manager(), &patch)).await?.is_some() {
            let is_first = secret.data.is_none() && memory.keyring.is_none();
            let secret = &self.name;
            match read {
                Ok(_) if next.anchors().len() > 1 => tracing::info!(secret, "added the next CA"),
                Ok(_) => tracing::info!(secret, "the next CA has taken over"),
                Err(_) if is_first => tracing::info!(secret, "made a CA"),
                Err(cause) => tracing::warn!(secret, "the CA Secret was unusable, and has been refilled: {cause:#}"),
            }
        }
        Ok(())
    }

    /// Under `resourceNames` a POST is forbidden, but an apply creates. It is empty, so it cannot overwrite a peer's CA.
    async fn create_empty(&self, ownership: &ObjectMeta) -> Result<()> {
        let metadata = ObjectMeta { name: Some(self.name.clone()), ..ownership.clone() };
        let empty = Patch::Apply(Secret { metadata, ..Secret::default() });
        race(self.api.patch(&self.name, &PatchParams::apply(MANAGER), &empty)).await.map(drop)
    }

    /// Needs no API server, so a leaf is renewed even while that is away.
    fn keep_leaf(&self, memory: &mut Memory) -> Result<()> {
        let Some(keyring) = &memory.keyring else { return Ok(()) };
        let (signer, now) = (&keyring.signer, Timestamp::now());
        let is_due = match &memory.leaf {
            Some(leaf) if leaf.issuer == signer.anchor => now >= leaf.renew_at,
            _ => memory.is_trusted(&signer.anchor, BUNDLE_DELAY),
        };
        if is_due {
            self.acceptor.present(signer.issue(&self.leaf_names, now, self.lifetimes.leaf)?);
            let renew_at = now.checked_add(self.lifetimes.leaf * 2 / 3)?;
            memory.leaf = Some(Leaf { issuer: signer.anchor.clone(), renew_at });
        }
        let mut anchors = keyring.anchors();
        anchors.extend(memory.leaf.as_ref().map(|leaf| leaf.issuer.clone()));
        self.demands.set_anchors(anchors);
        Ok(())
    }
}

/// The marks by which Helm knows a Secret as its own, to put on one that we have to make again.
fn ownership(secret: &Secret) -> ObjectMeta {
    let only = |map: &BTreeMap<String, String>, prefix| {
        Some(
            map.iter()
                .filter(|(key, _)| key.starts_with(prefix))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )
    };
    ObjectMeta {
        labels: only(secret.labels(), "app.kubernetes.io/managed-by"),
        annotations: only(secret.annotations(), "meta.helm.sh/"),
        ..ObjectMeta::default()
    }
}

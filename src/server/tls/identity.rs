//! A certificate chain and its key.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::trust::Anchor;

/// The one place that chooses a cryptography library.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but kube and rcgen link it already")]
pub(super) fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(super) key: Arc<CertifiedKey>,
    pub(crate) expires: Timestamp,
}

impl Identity {
    /// Fails if the certificate has expired at `now`.
    pub(crate) fn from_pem(chain: &[u8], key: &[u8], now: Timestamp) -> Result<Self> {
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>();
        let chain = chain.ok().context("the certificate is not valid PEM")?;
        let key = PrivateKeyDer::from_pem_slice(key).ok().context("there is no unencrypted PEM private key")?;
        let identity = Self::new(chain, key)?;
        ensure!(identity.expires > now, "the certificate expired at {}", identity.expires);
        Ok(identity)
    }

    pub(super) fn new(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<Self> {
        let expires = Anchor::from_der(chain.first().context("there is no PEM certificate")?)?.expires;
        let key = CertifiedKey::from_der(chain, key, &provider());
        let key = key.map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => anyhow!("the key does not belong to the certificate"),
            error => error.into(),
        })?;
        Ok(Self { key: Arc::new(key), expires })
    }
}

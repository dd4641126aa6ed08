//! Serving certificates.

mod acceptor;
mod authority;
pub(crate) mod development;
mod identity;
mod keyring;
pub(crate) mod mounted;
mod trust;

pub(crate) use acceptor::Acceptor;
pub(crate) use authority::Authority;
pub(crate) use identity::Identity;
pub(crate) use keyring::{Keyring, Lifetimes};
pub(crate) use trust::{Anchor, Bundle};

/// The one place that chooses a cryptography library.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but kube and rcgen link it already")]
pub(crate) fn provider() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

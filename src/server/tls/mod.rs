//! Serving certificates.

mod acceptor;
mod authority;
pub(crate) mod development;
mod identity;
mod keyring;
pub(crate) mod mounted;
mod trust;

pub(crate) use acceptor::Acceptor;
pub(crate) use identity::Identity;
pub(crate) use keyring::{Keyring, Lifetimes};
pub(crate) use trust::{Anchor, Bundle};

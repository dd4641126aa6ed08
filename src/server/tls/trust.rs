//! CA certificates, as a `caBundle` holds them.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use x509_parser::prelude::{FromDer, X509Certificate};

/// A certificate to trust.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Anchor {
    pub(crate) expires: Timestamp,
    der: Vec<u8>,
}

pub(crate) type Bundle = BTreeSet<Anchor>;

impl Anchor {
    pub(super) fn from_der(der: &[u8]) -> Result<Self> {
        // X.509's "never expires" is a day past the last instant that jiff has.
        let expires = Timestamp::from_second(parse(der)?.validity().not_after.timestamp()).unwrap_or(Timestamp::MAX);
        Ok(Self { expires, der: der.to_vec() })
    }

    /// The certificates in PEM text. Like the API server, this skips whatever it cannot read.
    pub(crate) fn read_bundle(pem: &[u8]) -> Bundle {
        CertificateDer::pem_slice_iter(pem).filter_map(|der| Self::from_der(&der.ok()?).ok()).collect()
    }

    /// For a file that must hold at least one.
    pub(crate) fn require_bundle(pem: &[u8]) -> Result<Bundle> {
        Some(Self::read_bundle(pem)).filter(|bundle| !bundle.is_empty()).context("there is no PEM certificate")
    }

    pub(crate) fn write_bundle(bundle: &Bundle) -> String {
        bundle.iter().map(Self::pem).collect()
    }

    pub(super) fn der(&self) -> CertificateDer<'_> {
        self.der.as_slice().into()
    }

    pub(super) fn pem(&self) -> String {
        let config = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
        pem::encode_config(&pem::Pem::new("CERTIFICATE", self.der.as_slice()), config)
    }
}

pub(super) fn parse(der: &[u8]) -> Result<X509Certificate<'_>> {
    Ok(X509Certificate::from_der(der).ok().context("the certificate is not valid X.509")?.1)
}

pub(super) fn common_name(der: &[u8]) -> Option<String> {
    Some(parse(der).ok()?.subject().iter_common_name().next()?.as_str().ok()?.to_owned())
}

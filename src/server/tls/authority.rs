//! A CA of our own, which signs serving certificates.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use time::OffsetDateTime;

use super::identity::Identity;
use super::trust::{self, Anchor};

/// Certificates start this far in the past, for API servers whose clocks are behind.
const BACKDATING: Duration = Duration::from_hours(1);
const NAME_PREFIX: &str = "status-guard CA ";

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Authority {
    pub(crate) anchor: Anchor,
    key_pem: String,
}

impl Authority {
    pub(crate) fn generate(now: Timestamp, lifetime: Duration) -> Result<Self> {
        let key = KeyPair::generate()?;
        let mut params = CertificateParams::default();
        set_validity(&mut params, now, now.checked_add(lifetime)?)?;
        params.distinguished_name.push(DnType::CommonName, format!("{NAME_PREFIX}{now}"));
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        Ok(Self { anchor: Anchor::from_der(params.self_signed(&key)?.der())?, key_pem: key.serialize_pem() })
    }

    /// Reads a CA that can sign at `now`.
    pub(super) fn from_pem(certificate: &[u8], key: &[u8], now: Timestamp) -> Result<Self> {
        let identity = Identity::from_pem(certificate, key, now)?;
        let der = identity.key.end_entity_cert()?;
        ensure!(trust::parse(der)?.is_ca(), "the certificate is not a CA");
        let key = KeyPair::from_pem(&String::from_utf8_lossy(key)).context("the key is not in PKCS #8 form")?;
        Ok(Self { anchor: Anchor::from_der(der)?, key_pem: key.serialize_pem() })
    }

    pub(super) fn is_ours(anchor: &Anchor) -> bool {
        trust::common_name(&anchor.der()).is_some_and(|name| name.starts_with(NAME_PREFIX))
    }

    pub(super) fn key_pem(&self) -> &str {
        &self.key_pem
    }

    /// A serving certificate for DNS names or IP addresses. It never outlives the CA.
    pub(crate) fn issue(&self, names: &[String], now: Timestamp, lifetime: Duration) -> Result<Identity> {
        let issuer = Issuer::from_ca_cert_der(&self.anchor.der(), KeyPair::from_pem(&self.key_pem)?)?;
        let key = KeyPair::generate()?;
        let mut params =
            CertificateParams::new(names).with_context(|| format!("cannot certify the names {names:?}"))?;
        set_validity(&mut params, now, now.checked_add(lifetime)?.min(self.anchor.expires))?;
        params.distinguished_name.push(DnType::CommonName, "status-guard");
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        let certificate = params.signed_by(&key, &issuer)?;
        Identity::new(vec![certificate.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into())
    }
}

fn set_validity(params: &mut CertificateParams, now: Timestamp, expires: Timestamp) -> Result<()> {
    params.not_before = OffsetDateTime::from_unix_timestamp(now.as_second())? - BACKDATING;
    params.not_after = OffsetDateTime::from_unix_timestamp(expires.as_second())?;
    Ok(())
}

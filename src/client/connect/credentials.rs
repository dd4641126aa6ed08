//! Builds a client whose credentials do not change, or says why they cannot be used.

use std::time::Duration;

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use kube::client::AuthError;
use kube::config::AuthInfo;
use kube::{Client, Config};
use serde::Deserialize;
use x509_parser::prelude::{X509Version, parse_x509_certificate};

use super::kubeconfig;
use crate::client::request::describe;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The length of an uncompressed point on P-521.
const P521_KEY_BYTES: usize = 133;

/// What a login gives. The fields are those of an `ExecCredential`'s status, and an empty one is not set.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Credential {
    pub(super) token: String,
    pub(super) client_certificate_data: String,
    pub(super) client_key_data: String,
    pub(super) expiration_timestamp: Option<Timestamp>,
}

pub(super) fn client(mut config: Config) -> Result<Client> {
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    // kube would retry a 503 for minutes in silence. Callers report the error, and retry where that helps.
    config.default_retry = false;
    let user = config.auth_info.clone();
    Client::try_from(config).map_err(|error| match error {
        // kube's own message would print the command's output, which may hold a token.
        kube::Error::Auth(AuthError::AuthExecRun { cmd, out }) => anyhow!("`{cmd}` failed with {}", out.status),
        error => anyhow!(unsupported_certificate(&user).map_or_else(|| describe(&error), str::to_owned)),
    })
}

fn unsupported_certificate(user: &AuthInfo) -> Option<&'static str> {
    let chain = kubeconfig::certificates(user.client_certificate_data.as_deref(), user.client_certificate.as_deref())
        .ok()??;
    let (_, certificate) = parse_x509_certificate(chain.first()?).ok()?;
    if certificate.version() == X509Version::V1 {
        Some("the client certificate is X.509 v1, which rustls does not take; have it issued as v3, or use a token")
    } else {
        (certificate.public_key().subject_public_key.data.len() == P521_KEY_BYTES).then_some(
            "the client certificate has a P-521 key, which is not supported; use P-256, P-384, RSA or a token",
        )
    }
}

//! Names the cause when a kubeconfig's user cannot be used.

use kube::client::AuthError;
use kube::config::AuthInfo;
use x509_parser::prelude::{X509Version, parse_x509_certificate};

use super::{describe, kubeconfig};

/// The length of an uncompressed point on P-521.
const P521_KEY_BYTES: usize = 133;

pub(super) fn explain(error: &kube::Error, user: &AuthInfo) -> String {
    let plugin = user.exec.as_ref().and_then(|exec| exec.command.as_deref()).unwrap_or_default();
    match error {
        kube::Error::Auth(AuthError::AuthExecStart(cause)) => {
            let hint = user
                .exec
                .as_ref()
                .and_then(|exec| exec.install_hint.as_deref())
                .unwrap_or("Install it, or put it on the PATH.");
            format!("cannot run the kubeconfig's exec plugin `{plugin}`: {cause}. {}", hint.trim())
        }
        // kube's own message would print the plugin's output, which may hold a token.
        kube::Error::Auth(AuthError::AuthExecRun { out, .. }) => {
            format!(
                "the kubeconfig's exec plugin `{plugin}` failed with {}: {}",
                out.status,
                String::from_utf8_lossy(&out.stderr).trim()
            )
        }
        _ => unsupported_certificate(user).map_or_else(|| describe(error), str::to_owned),
    }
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

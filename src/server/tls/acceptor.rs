//! The server's side of a TLS handshake, with certificates that can be swapped while it serves.

use std::io;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arc_swap::{ArcSwap, ArcSwapOption};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use rustls::server::danger::ClientCertVerifier;
use rustls::server::{ClientHello, NoServerSessionStorage, ResolvesServerCert, WebPkiClientVerifier};
use rustls::sign::CertifiedKey;
use rustls::{RootCertStore, ServerConfig};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::identity::{Identity, provider};
use super::trust::{self, Bundle};
use crate::server::metrics::register;

pub(crate) struct Acceptor {
    config: ArcSwap<ServerConfig>,
    current: Arc<Current>,
    /// The common names that a client's certificate may have; any, if empty.
    client_names: Vec<String>,
    expiry: Gauge,
}

#[derive(Debug, Default)]
struct Current(ArcSwapOption<CertifiedKey>);

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.load_full()
    }
}

impl Acceptor {
    /// Handshakes fail until [`Self::present`] is called.
    pub(crate) fn new(client_names: Vec<String>, registry: &mut Registry) -> Result<Arc<Self>> {
        let help = "When the serving certificate expires";
        let expiry = register(registry, "status_guard_certificate_expiry_timestamp_seconds", help);
        let current = Arc::default();
        let config = ArcSwap::from_pointee(server_config(&current, WebPkiClientVerifier::no_client_auth())?);
        Ok(Arc::new(Self { config, current, client_names, expiry }))
    }

    pub(crate) fn present(&self, identity: Identity) {
        self.current.0.store(Some(identity.key));
        self.expiry.set(identity.expires.as_second());
        tracing::info!(expires = %identity.expires, "serving a new certificate");
    }

    /// Lets in only clients with a certificate from one of `authorities`.
    pub(crate) fn require_clients_of(&self, authorities: &Bundle) -> Result<()> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(authorities.iter().map(|anchor| anchor.der()));
        ensure!(!roots.is_empty(), "there is no usable CA certificate");
        let verifier = WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider()).build()?;
        self.config.store(Arc::new(server_config(&self.current, verifier)?));
        Ok(())
    }

    pub(crate) async fn accept<S: AsyncRead + AsyncWrite + Unpin>(&self, stream: S) -> io::Result<TlsStream<S>> {
        let stream = TlsAcceptor::from(self.config.load_full()).accept(stream).await?;
        if !self.client_names.is_empty() {
            let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
            let name = certificate.and_then(|der| trust::common_name(der)).unwrap_or_default();
            if !self.client_names.contains(&name) {
                return Err(io::Error::other(format!("the client's name {name:?} is not a --client-name")));
            }
        }
        Ok(stream)
    }
}

fn server_config(current: &Arc<Current>, clients: Arc<dyn ClientCertVerifier>) -> Result<ServerConfig> {
    let builder = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    let mut config = builder.with_client_cert_verifier(clients).with_cert_resolver(current.clone());
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    // The API server never resumes a session.
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok(config)
}

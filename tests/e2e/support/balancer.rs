//! Two replicas with no session affinity, as an API server with `--enable-aggregator-routing` calls them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio_rustls::TlsAcceptor;
use tokio_util::task::AbortOnDropHandle;

use super::guard::Guard;
use super::https::{Caller, Connection};
use super::plane::ControlPlane;

pub struct Balancer {
    pub replicas: [Guard; 2],
    _accepting: AbortOnDropHandle<()>,
}

struct Backends {
    connections: [Mutex<Connection>; 2],
    calls: AtomicUsize,
    pick: fn(usize) -> usize,
}

impl Balancer {
    /// Sends each status write in `example.test` to the replica that `pick` chooses from the number of the call.
    /// Returns once the API server calls it.
    #[expect(deprecated, reason = "the same provider as the guard's")]
    pub async fn start(plane: &ControlPlane, flags: &[&str], pick: fn(usize) -> usize) -> Self {
        let start =
            async || Guard::spawn(plane.aim(Guard::command(&[&["--cluster"], flags].concat()))).await.ready().await;
        let replicas: [Guard; 2] = tokio::join!(start(), start()).into();
        let connect = async |guard| Mutex::new(Caller::of(guard).connect().await.unwrap());
        let connections = [connect(&replicas[0]).await, connect(&replicas[1]).await];
        let backends = Arc::new(Backends { connections, calls: AtomicUsize::new(0), pick });

        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(serving.signing_key.serialize_der());
        let tls = rustls::ServerConfig::builder().with_no_client_auth();
        let tls = tls.with_single_cert(vec![serving.cert.der().clone()], key.into()).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "MutatingWebhookConfiguration",
            "metadata": {"name": "balancer"},
            "webhooks": [{
                "name": "balancer.example.test",
                "clientConfig": {
                    "url": format!("https://{}/mutate", listener.local_addr().unwrap()),
                    "caBundle": BASE64_STANDARD.encode(serving.cert.pem()),
                },
                "rules": [{"apiGroups": ["example.test"], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["*/status"]}],
                "admissionReviewVersions": ["v1"],
                "sideEffects": "NoneOnDryRun",
                "timeoutSeconds": 30,
            }],
        });
        let accepting = tokio::spawn(accept(listener, Arc::new(tls).into(), Arc::clone(&backends)));
        plane.apply(&configuration.to_string()).await;

        plane.apply_crd(&super::objects::open_crd("example.test", "Marker")).await;
        plane.apply(r#"{"apiVersion": "example.test/v1", "kind": "Marker", "metadata": {"name": "marker"}}"#).await;
        super::wait::until("the API server calls the replicas", async || {
            let write = ["patch", "marker/marker", "--subresource=status", "--dry-run=server", "--type=merge"];
            plane.kubectl(&[&write[..], &[r#"--patch={"status": {"seen": true}}"#]].concat()).await.success();
            backends.calls.load(Ordering::Relaxed) > 0
        })
        .await;
        Self { replicas, _accepting: AbortOnDropHandle::new(accepting) }
    }

    /// A metric's sum over both replicas.
    pub async fn sum(&self, name: &str, labels: &[(&str, &str)]) -> u64 {
        let [first, second] = &self.replicas;
        first.metrics().await.sum(name, labels) + second.metrics().await.sum(name, labels)
    }
}

async fn accept(listener: TcpListener, tls: TlsAcceptor, backends: Arc<Backends>) {
    loop {
        let (stream, _) = listener.accept().await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (handshake, backends) = (tls.accept(stream), Arc::clone(&backends));
        tokio::spawn(async move {
            let service = service_fn(|request| forward(request, &backends));
            http1::Builder::new().serve_connection(TokioIo::new(handshake.await.ok()?), service).await.ok()
        });
    }
}

async fn forward(request: hyper::Request<Incoming>, backends: &Backends) -> hyper::Result<hyper::Response<String>> {
    let body = request.into_body().collect().await?.to_bytes();
    let replica = (backends.pick)(backends.calls.fetch_add(1, Ordering::Relaxed)) % 2;
    let answer = backends.connections[replica].lock().await.post("/mutate", &body).await.unwrap();
    Ok(hyper::Response::builder().header("content-type", "application/json").body(answer.body).unwrap())
}

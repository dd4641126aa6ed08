//! Kubeconfigs and proxies that work with kubectl.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::fixtures::{Objects, assert_error, ready};
use crate::support::{ControlPlane, Output, run, status_guard, tool};

/// A cluster with one widget, and the administrator's kubeconfig to vary.
pub struct Setup {
    pub plane: ControlPlane,
    address: SocketAddr,
    pub token: String,
}

impl Setup {
    pub async fn start() -> Self {
        Self::of(ControlPlane::start().await).await
    }

    pub async fn of(plane: ControlPlane) -> Self {
        Objects::of_new_kind(&plane, "Widget").await.create("a", ready("True", 2, Some(2))).await;
        let config: Value = serde_json::from_slice(&fs::read(plane.kubeconfig()).unwrap()).unwrap();
        let text = |pointer| config.pointer(pointer).unwrap().as_str().unwrap().to_owned();
        let address = text("/clusters/0/cluster/server").trim_start_matches("https://").parse().unwrap();
        Self { plane, address, token: text("/users/0/user/token") }
    }

    /// Saves a kubeconfig with these changes to the cluster, and with this user.
    pub fn save(&self, cluster: &Value, user: Option<Value>) -> String {
        let mut config: Value = serde_json::from_slice(&fs::read(self.plane.kubeconfig()).unwrap()).unwrap();
        json_patch::merge(&mut config["clusters"][0]["cluster"], cluster);
        let unused = json!({"name": "unused", "user": {"auth-provider": {"name": "gcp", "config": null}}});
        config["users"] =
            json!([{"name": "admin", "user": user.unwrap_or_else(|| json!({"token": self.token}))}, unused]);
        let path = self.plane.folder().join("varied.kubeconfig");
        fs::write(&path, serde_saphyr::to_string(&config).unwrap()).unwrap();
        path.display().to_string()
    }

    pub async fn run(&self, mut command: Command, variables: &[(&str, &str)]) -> Output {
        command.env_clear().env("HOME", self.plane.folder()).envs(variables.iter().copied());
        run(command, "").await
    }

    pub async fn audit(&self, variables: &[(&str, &str)]) -> Output {
        self.run(status_guard(&["audit", "widgets", "-o", "json"]), variables).await
    }

    pub async fn assert_both_work(&self, variables: &[(&str, &str)]) {
        let mut kubectl = tool("kubectl");
        kubectl.args(["get", "widget/a"]);
        self.run(kubectl, variables).await.success();
        assert_eq!(self.audit(variables).await.json()["objects"], 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn odd_kubeconfigs_work_as_with_kubectl_or_the_cause_is_named() {
    let setup = Setup::start().await;
    let folder = setup.plane.folder();
    let listed = format!("{}:{}", folder.join("missing").display(), setup.save(&json!({}), None));
    setup.assert_both_work(&[("KUBECONFIG", &listed)]).await;
    fs::write(folder.join("token"), format!("{}\n", setup.token)).unwrap();
    setup.assert_both_work(&[("KUBECONFIG", &setup.save(&json!({}), Some(json!({"tokenFile": "token"}))))]).await;
    let without_scheme = setup.save(&json!({"server": setup.address}), None);
    assert_eq!(setup.audit(&[("KUBECONFIG", &without_scheme)]).await.json()["objects"], 1);

    let plugin = json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "no-such-plugin", "interactiveMode": "Never"}});
    assert_error(
        &setup.audit(&[("KUBECONFIG", &setup.save(&json!({}), Some(plugin)))]).await,
        "exec plugin `no-such-plugin`",
    );

    let with_certificate = Some(json!({"client-certificate": "client.crt", "client-key": "client.key"}));
    let path = setup.save(&json!({}), with_certificate);
    let mut openssl = Command::new("openssl");
    openssl
        .current_dir(folder)
        .args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-521 -nodes -subj /CN=me".split(' '));
    openssl.args(["-addext", "extendedKeyUsage=clientAuth", "-keyout", "client.key", "-out", "client.crt"]);
    run(openssl, "").await.success();
    assert_error(&setup.audit(&[("KUBECONFIG", &path)]).await, "P-521");

    let key = rcgen::KeyPair::generate().unwrap();
    fs::write(folder.join("client.crt"), version_1_certificate(&key)).unwrap();
    fs::write(folder.join("client.key"), key.serialize_pem()).unwrap();
    assert_error(&setup.audit(&[("KUBECONFIG", &path)]).await, "X.509 v1");
}

/// Today's tools no longer make one, so the version field is cut out of a later one. No server gets to see its signature.
fn version_1_certificate(key: &rcgen::KeyPair) -> String {
    let mut der = rcgen::CertificateParams::default().self_signed(key).unwrap().der().to_vec();
    let version = der.windows(5).position(|bytes| bytes == [0xa0, 3, 2, 1, 2]).unwrap();
    der.drain(version..version + 5);
    // The lengths of the certificate and of its signed part, which hold the field.
    let outer = u16::from_be_bytes([der[2], der[3]]) - 5;
    der[2..4].copy_from_slice(&outer.to_be_bytes());
    der[version - 1] -= 5;
    pem::encode(&pem::Pem::new("CERTIFICATE", der))
}

/// An HTTP proxy that leads every tunnel to `target`. Returns its URL and a count of tunnels.
async fn proxy(target: SocketAddr) -> (String, Arc<AtomicU32>) {
    let (listener, tunnels) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::<AtomicU32>::default());
    let (url, count) = (format!("http://{}", listener.local_addr().unwrap()), Arc::clone(&tunnels));
    tokio::spawn(async move {
        while let Ok((caller, _)) = listener.accept().await {
            count.fetch_add(1, Ordering::SeqCst);
            tokio::spawn(async move {
                let (mut caller, mut head) = (BufReader::new(caller), String::new());
                while !head.ends_with("\r\n\r\n") && caller.read_line(&mut head).await? > 0 {}
                assert!(head.starts_with("CONNECT "), "{head}");
                caller.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                tokio::io::copy_bidirectional(&mut caller, &mut TcpStream::connect(target).await?).await
            });
        }
    });
    (url, tunnels)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proxy_is_used_where_kubectl_uses_it() {
    let setup = Setup::start().await;
    let (url, tunnels) = proxy(setup.address).await;
    // Only the proxy can reach this name.
    let far = json!({"server": "https://cluster.invalid", "tls-server-name": "127.0.0.1"});
    for (cluster, variables, is_used) in [
        (&far, &[("HTTPS_PROXY", url.as_str())][..], true),
        (&far, &[("https_proxy", url.trim_start_matches("http://")), ("NO_PROXY", "10.0.0.0/8,.other.invalid")], true),
        (&json!({}), &[("HTTPS_PROXY", &url)], false),
        (&json!({}), &[("HTTPS_PROXY", &url), ("NO_PROXY", "127.0.0.1")], false),
        (&json!({"proxy-url": url}), &[], true),
        (&json!({"proxy-url": url}), &[("NO_PROXY", "*")], true),
    ] {
        let path = setup.save(cluster, None);
        setup.assert_both_work(&[variables, &[("KUBECONFIG", &path)]].concat()).await;
        // One for kubectl, and at least one for status-guard.
        assert_eq!(tunnels.swap(0, Ordering::SeqCst).min(2), if is_used { 2 } else { 0 }, "{cluster} {variables:?}");
    }
}

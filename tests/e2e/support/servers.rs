//! A real etcd and kube-apiserver on loopback.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use k8s_openapi::api::core::v1::Namespace;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Client, Config};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::command::tool;
use super::ports::free_port;
use super::process::Process;
use super::wait::{eventually, until};

/// Both stop when this is dropped.
pub struct Servers {
    pub api_server: Process,
    pub etcd: Process,
    pub etcd_url: String,
    pub admin_token: String,
    flags: Vec<String>,
    port: u16,
    pub folder: TempDir,
}

impl Servers {
    pub async fn start(extra_flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let (port, etcd_url) = (free_port(), format!("http://127.0.0.1:{}", free_port()));
        let admin_token = format!("{:x}", RandomState::new().hash_one(()));
        let signing_key = rcgen::KeyPair::generate().unwrap();
        fs::write(folder.path().join("sa.key"), signing_key.serialize_pem()).unwrap();
        fs::write(folder.path().join("sa.pub"), signing_key.public_key_pem()).unwrap();
        fs::write(folder.path().join("tokens.csv"), format!("{admin_token},admin,admin,system:masters\n")).unwrap();

        let mut etcd = tool("etcd");
        etcd.current_dir(&folder).args(["--data-dir=etcd", "--unsafe-no-fsync"]).env("GOGC", "300");
        etcd.args(["--listen-client-urls", &etcd_url, "--advertise-client-urls", &etcd_url]);
        etcd.arg("--listen-peer-urls=http://127.0.0.1:0");
        let etcd = Process::spawn(etcd);

        let mut flags = api_server_flags(port, &etcd_url);
        flags.extend(extra_flags.iter().map(ToString::to_string));
        let mut api_server = spawn_api_server(folder.path(), &flags);
        until("the API server has made its certificate", async || {
            assert!(api_server.is_running(), "the API server exited");
            folder.path().join("certs/apiserver.key").exists()
        })
        .await;

        let mut servers = Self { api_server, etcd, etcd_url, admin_token, flags, port, folder };
        servers.wait_until_ready().await;
        servers
    }

    pub async fn restart_api_server(&mut self) {
        self.api_server.kill();
        self.api_server = spawn_api_server(self.folder.path(), &self.flags);
        self.wait_until_ready().await;
    }

    async fn wait_until_ready(&mut self) {
        let client = self.connect().await;
        eventually("the API server is ready", async || {
            assert!(self.api_server.is_running(), "the API server exited");
            client.request_text(hyper::Request::get("/readyz").body(Vec::new()).unwrap()).await?;
            Api::<Namespace>::all(client.clone()).get("default").await
        })
        .await;
    }

    /// The administrator's client. It works only in the runtime that made it.
    pub async fn connect(&self) -> Client {
        let kubeconfig: Kubeconfig =
            serde_json::from_value(self.kubeconfig("admin", "default", &self.admin_token)).unwrap();
        let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
        // A retry would hide the failed write that a test is looking for.
        config.default_retry = false;
        Client::try_from(config).unwrap()
    }

    pub fn kubeconfig(&self, user: &str, namespace: &str, token: &str) -> Value {
        let cluster =
            json!({"server": format!("https://127.0.0.1:{}", self.port), "certificate-authority": self.certificate()});
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": user, "namespace": namespace}}],
        })
    }

    /// The API server's certificate, with its CA.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("certs/apiserver.crt")
    }
}

fn api_server_flags(port: u16, etcd_url: &str) -> Vec<String> {
    let fixed = [
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--cert-dir=certs",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-account-key-file=sa.pub",
        "--service-account-signing-key-file=sa.key",
        "--service-account-issuer=https://kubernetes.default.svc",
        "--disable-admission-plugins=ServiceAccount",
    ];
    // Services get loopback addresses, so the API server can really dial them. The port keeps ranges apart.
    let services = format!("--service-cluster-ip-range=127.{}.{}.0/24", port / 256, port % 256);
    let varying = [format!("--secure-port={port}"), format!("--etcd-servers={etcd_url}"), services];
    fixed.into_iter().map(String::from).chain(varying).collect()
}

fn spawn_api_server(folder: &Path, flags: &[String]) -> Process {
    let mut command = tool(&std::env::var("STATUS_GUARD_API_SERVER").unwrap_or("kube-apiserver".to_owned()));
    // Collecting garbage less often saves a good part of the start-up's CPU time.
    command.current_dir(folder).args(flags).env("GOGC", "300");
    Process::spawn(command)
}

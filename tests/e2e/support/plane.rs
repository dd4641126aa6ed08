//! A real etcd and kube-apiserver on loopback.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::Command;

use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Client, Config};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::command::{Output, run, tool};
use super::guard::status_guard;
use super::ports::free_port;
use super::process::Process;
use super::wait::{eventually, until};

/// Stops when dropped. Its administrator is the user `admin`.
pub struct ControlPlane {
    api_server: Process,
    _etcd: Process,
    client: Client,
    flags: Vec<String>,
    port: u16,
    folder: TempDir,
}

impl ControlPlane {
    pub async fn start() -> Self {
        Self::start_with(&[]).await
    }

    /// Starts with more flags for the API server.
    pub async fn start_with(extra_flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let (port, etcd_url) = (free_port(), format!("http://127.0.0.1:{}", free_port()));
        let token = format!("{:x}", RandomState::new().hash_one(()));
        let signing_key = rcgen::KeyPair::generate().unwrap();
        fs::write(folder.path().join("sa.key"), signing_key.serialize_pem()).unwrap();
        fs::write(folder.path().join("sa.pub"), signing_key.public_key_pem()).unwrap();
        fs::write(folder.path().join("tokens.csv"), format!("{token},admin,admin,system:masters\n")).unwrap();

        let mut etcd = tool("etcd");
        etcd.current_dir(&folder).args(["--data-dir=etcd", "--unsafe-no-fsync"]);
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

        let client = connect(&write_kubeconfig(folder.path(), "admin", "default", port, &token)).await;
        let mut plane = Self { api_server, _etcd: etcd, client, flags, port, folder };
        plane.wait_until_ready().await;
        plane
    }

    /// Kills the API server. etcd keeps its data.
    pub fn stop_api_server(&mut self) {
        self.api_server.kill();
    }

    /// Starts the API server anew on the same port, killing it first if it runs.
    pub async fn restart_api_server(&mut self) {
        self.stop_api_server();
        self.api_server = spawn_api_server(self.folder.path(), &self.flags);
        self.wait_until_ready().await;
    }

    async fn wait_until_ready(&mut self) {
        eventually("the API server is ready", async || {
            assert!(self.api_server.is_running(), "the API server exited");
            self.client.request_text(hyper::Request::get("/readyz").body(Vec::new()).unwrap()).await?;
            Api::<Namespace>::all(self.client.clone()).get("default").await
        })
        .await;
    }

    /// The administrator's client. It does not retry.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// The administrator's kubeconfig.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("admin.kubeconfig")
    }

    /// A kubeconfig with a token of a service account, which must exist.
    pub async fn kubeconfig_of(&self, namespace: &str, account: &str) -> PathBuf {
        let token = self.kubectl(&["create", "token", account, "--namespace", namespace]).await;
        let name = format!("{namespace}.{account}.{:x}", RandomState::new().hash_one(()));
        write_kubeconfig(self.folder.path(), &name, namespace, self.port, token.success().trim())
    }

    /// A scratch folder that goes with the control plane.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Points a command at this control plane, and away from the user's own cluster and caches.
    pub fn aim(&self, mut command: Command) -> Command {
        command.env("KUBECONFIG", self.kubeconfig()).env("KUBECACHEDIR", self.folder.path().join("kube-cache"));
        command
    }

    pub async fn kubectl(&self, arguments: &[&str]) -> Output {
        self.kubectl_with_input(arguments, "").await
    }

    pub async fn kubectl_with_input(&self, arguments: &[&str], input: &str) -> Output {
        let mut kubectl = self.aim(tool("kubectl"));
        kubectl.args(arguments);
        run(kubectl, input).await
    }

    /// Runs a status-guard command to its end, as the administrator.
    pub async fn status_guard(&self, arguments: &[&str]) -> Output {
        run(self.aim(status_guard(arguments)), "").await
    }

    /// Applies YAML or JSON with kubectl, and asserts that it worked.
    pub async fn apply(&self, manifests: &str) {
        self.kubectl_with_input(&["apply", "--server-side", "--force-conflicts", "-f", "-"], manifests).await.success();
    }

    /// Applies a CRD and waits until it is served. Returns its storage version, in the namespace `default`.
    pub async fn apply_crd(&self, crd: &Value) -> Api<DynamicObject> {
        let text = |pointer| crd.pointer(pointer).and_then(Value::as_str).unwrap();
        let crds = Api::<CustomResourceDefinition>::all(self.client());
        crds.patch(text("/metadata/name"), &PatchParams::apply("tests").force(), &Patch::Apply(crd)).await.unwrap();

        let stored = crd["spec"]["versions"].as_array().unwrap().iter().find(|version| version["storage"] == true);
        let version = stored.unwrap()["name"].as_str().unwrap();
        let kind = GroupVersionKind::gvk(text("/spec/group"), version, text("/spec/names/kind"));
        let resource = ApiResource::from_gvk_with_plural(&kind, text("/spec/names/plural"));
        let api = if text("/spec/scope") == "Cluster" {
            Api::all_with(self.client(), &resource)
        } else {
            Api::namespaced_with(self.client(), "default", &resource)
        };
        eventually("the CRD is served", async || api.list(&kube::api::ListParams::default()).await).await;
        until("the CRD is in discovery", async || {
            let served = self.client.list_api_group_resources(&resource.api_version).await;
            served.is_ok_and(|served| served.resources.iter().any(|entry| entry.name == resource.plural))
        })
        .await;
        api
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

fn write_kubeconfig(folder: &Path, name: &str, namespace: &str, port: u16, token: &str) -> PathBuf {
    let cluster = json!({
        "server": format!("https://127.0.0.1:{port}"),
        "certificate-authority": folder.join("certs/apiserver.crt"),
    });
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "local",
        "clusters": [{"name": "local", "cluster": cluster}],
        "users": [{"name": name, "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": name, "namespace": namespace}}],
    });
    let path = folder.join(format!("{name}.kubeconfig"));
    fs::write(&path, kubeconfig.to_string()).unwrap();
    path
}

async fn connect(kubeconfig: &Path) -> Client {
    let kubeconfig = Kubeconfig::read_from(kubeconfig).unwrap();
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
    // A retry would hide the failed write that a test is looking for.
    config.default_retry = false;
    Client::try_from(config).unwrap()
}

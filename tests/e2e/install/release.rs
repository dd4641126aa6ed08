//! The real chart, installed with the real Helm, and its pods.

use std::collections::HashMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::Signal;
use serde_json::{Value, json};

use super::node::{self, entries, text};
use super::service::ServiceProxy;
use crate::support::{ControlPlane, Guard, Output, eventually, run, tool, until};

pub const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/charts/status-guard");
pub const NAME: &str = "status-guard";
pub const NAMESPACE: &str = "guard";
pub const MUTATING: &str = "mutatingwebhookconfiguration/status-guard";
pub const VALIDATING: &str = "validatingwebhookconfiguration/status-guard";

pub struct Release {
    pub pods: Vec<Guard>,
    pub proxy: ServiceProxy,
    /// What the next upgrade is given.
    pub values: Value,
    /// The binaries of the images that the node already has, by the image's name. Any other is the build under test.
    pub images: HashMap<String, PathBuf>,
    helm: &'static str,
    pub plane: ControlPlane,
}

impl Release {
    /// Installs the chart in Enforce with Helm 4, and starts its pods.
    pub async fn start(plane: ControlPlane, values: Value) -> Self {
        let mut release = Self::install(plane, "helm", values).await;
        release.start_pods().await;
        release
    }

    /// Starts no pod.
    pub async fn install(plane: ControlPlane, helm: &'static str, overrides: Value) -> Self {
        Self::install_chart(plane, helm, CHART, overrides).await
    }

    pub async fn install_chart(plane: ControlPlane, helm: &'static str, chart: &str, overrides: Value) -> Self {
        // Only root may listen on 443, and a busy machine needs the longest timeout.
        let mut values =
            json!({"mode": "Enforce", "service": {"port": 10443}, "timeoutSeconds": 30, "shutdownDelaySeconds": 3});
        json_patch::merge(&mut values, &overrides);
        let proxy = ServiceProxy::new(([127, 0, 0, 1], 0).into());
        let mut release = Self { pods: Vec::new(), proxy, values, images: HashMap::new(), helm, plane };
        release.helm_install(chart).await;
        release
    }

    pub async fn reinstall(&mut self) {
        self.helm_install(CHART).await;
    }

    async fn helm_install(&mut self, chart: &str) {
        self.helm(&["install", NAME, chart, "--create-namespace", "--values=-"]).await.success();
        let (service, pod) = (self.get("service/status-guard").await, self.pod_template().await);
        let selector = service["spec"]["selector"].as_object().unwrap();
        assert!(selector.iter().all(|(label, value)| pod["metadata"]["labels"][label] == *value));
        let port = entries(&service["spec"]["ports"])
            .find(|port| node::flag_of_port(&pod["spec"], &port["targetPort"]) == "--listen");
        self.proxy.route_to(Vec::new()).await;
        self.proxy = ServiceProxy::new(
            format!("{}:{}", text(&service["spec"]["clusterIP"]), port.unwrap()["port"]).parse().unwrap(),
        );
    }

    /// Changes values. As in a cluster, the old pods go on running.
    pub async fn upgrade(&mut self, changes: Value) {
        json_patch::merge(&mut self.values, &changes);
        self.helm(&["upgrade", NAME, CHART, "--values=-"]).await.success();
    }

    pub async fn helm(&self, arguments: &[&str]) -> Output {
        let mut helm = self.plane.aim(tool(self.helm));
        helm.args(arguments).args(["--namespace", NAMESPACE]);
        for home in ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"] {
            helm.env(home, self.plane.folder().join("helm"));
        }
        run(helm, &self.values.to_string()).await
    }

    pub async fn kubectl(&self, arguments: &[&str]) -> Output {
        self.plane.kubectl(&[arguments, &["--namespace", NAMESPACE]].concat()).await
    }

    /// `object` is as for kubectl. The kinds that tests poll are read without it, since it is slow to start.
    pub async fn get(&self, object: &str) -> Value {
        let (kind, name) = object.split_once('/').unwrap_or_default();
        let collection = match kind {
            "secret" | "service" => format!("/api/v1/namespaces/{NAMESPACE}/{kind}s"),
            "deployment" => format!("/apis/apps/v1/namespaces/{NAMESPACE}/deployments"),
            "mutatingwebhookconfiguration" | "validatingwebhookconfiguration" => {
                format!("/apis/admissionregistration.k8s.io/v1/{kind}s")
            }
            "statuspolicy" => "/apis/status-guard.dev/v1alpha1/statuspolicies".to_owned(),
            _ => return self.kubectl(&["get", object, "-o", "json"]).await.json(),
        };
        self.plane.get(&format!("{collection}/{name}")).await
    }

    pub async fn json_patch(&self, object: &str, patch: Value) {
        self.kubectl(&["patch", object, "--type=json", "-p", &patch.to_string()]).await.success();
    }

    pub async fn pod_template(&self) -> Value {
        self.get("deployment/status-guard").await["spec"]["template"].take()
    }

    fn root(&self) -> PathBuf {
        self.plane.folder().join("node")
    }

    pub async fn refresh_volumes(&self) {
        node::mount_volumes(&self.plane, &self.pod_template().await["spec"], &self.root()).await;
    }

    /// A pod of the current template, which is not behind the Service yet.
    pub async fn spawn_pod(&self) -> Guard {
        let pod = self.pod_template().await["spec"].take();
        node::mount_volumes(&self.plane, &pod, &self.root()).await;
        Guard::spawn(node::command(&self.plane, &pod, &self.images, &self.root()).await).await
    }

    /// Puts a pod behind the Service once its readiness probe passes.
    pub async fn admit(&mut self, pod: Guard) {
        let spec = self.pod_template().await["spec"].take();
        let probe = &spec["containers"][0]["readinessProbe"]["httpGet"];
        assert_eq!(node::flag_of_port(&spec, &probe["port"]), "--metrics-listen");
        eventually("the pod is ready", async || match pod.get(text(&probe["path"])).await {
            (200, _) => Ok(()),
            (_, awaited) => Err(awaited),
        })
        .await;
        self.pods.push(pod);
        self.route().await;
    }

    /// Starts both replicas together, and waits until the API server's calls arrive.
    pub async fn start_pods(&mut self) {
        assert_eq!(self.get("deployment/status-guard").await["spec"]["replicas"], 2);
        for pod in <[_; 2]>::from(tokio::join!(self.spawn_pod(), self.spawn_pod())) {
            self.admit(pod).await;
        }
        self.doctor(&["--wait=90s"]).await.success();
    }

    /// Replaces each pod, as a Deployment does. The Service forgets a pod only after it has had its SIGTERM.
    pub async fn roll(&mut self) {
        for _ in 0..self.pods.len() {
            let new = self.spawn_pod().await;
            self.admit(new).await;
            let mut old = self.pods.remove(0);
            old.process.signal(Signal::TERM);
            old.logged("shutting down").await;
            self.route().await;
            old.process.exited().await.success();
        }
    }

    pub async fn kill_pods(&mut self) {
        self.pods.clear();
        self.route().await;
    }

    pub async fn route(&mut self) {
        self.proxy.route_to(self.pods.iter().map(|pod| pod.address).collect()).await;
    }

    pub async fn doctor(&self, flags: &[&str]) -> Output {
        self.plane.status_guard(&[&["doctor"], flags].concat()).await
    }

    /// Runs the pod of `helm test`.
    pub async fn run_test_pod(&self) -> Output {
        let hooks = self.helm(&["get", "hooks", NAME]).await;
        let pod: Value = serde_saphyr::from_str(hooks.success()).unwrap();
        run(node::command(&self.plane, &pod["spec"], &self.images, &self.root()).await, "").await
    }

    /// Waits until `/mutate` intercepts exactly `expected`, each as `group/plural/status`.
    pub async fn intercepts(&self, expected: &[&str]) {
        eventually(&format!("the guard intercepts {expected:?}"), async || {
            let found = intercepted(&self.get(MUTATING).await);
            if found == expected { Ok(()) } else { Err(found) }
        })
        .await;
    }

    /// The `caBundle`, in PEM.
    pub async fn bundle(&self) -> String {
        let encoded = self.get(MUTATING).await["webhooks"][0]["clientConfig"]["caBundle"].take();
        String::from_utf8(BASE64_STANDARD.decode(encoded.as_str().unwrap_or_default()).unwrap()).unwrap()
    }

    /// The sum of a metric over the pods.
    pub async fn metric(&self, name: &str, labels: &[(&str, &str)]) -> u64 {
        let mut sum = 0;
        for pod in &self.pods {
            sum += pod.metrics().await.sum(name, labels);
        }
        sum
    }

    /// Waits for a line with `text` in the log of any pod.
    pub async fn logged(&self, text: &str) {
        until(&format!("a pod logs {text:?}"), async || {
            self.pods.iter().any(|pod| pod.process.stderr().contains(text))
        })
        .await;
    }

    /// Waits until no pod has a failing task, and each one's probe has arrived.
    pub async fn is_healthy(&self) {
        for pod in &self.pods {
            pod.metric_reaches("status_guard_probe_success", &[], 1).await;
            pod.metric_reaches("status_guard_task_failing", &[], 0).await;
        }
    }
}

pub fn intercepted(configuration: &Value) -> Vec<String> {
    let resources = |rule: &Value| {
        assert_eq!(rule["operations"], json!(["UPDATE"]));
        let group = text(&rule["apiGroups"][0]).to_owned();
        entries(&rule["resources"]).map(|resource| format!("{group}/{}", text(resource))).collect::<Vec<_>>()
    };
    entries(&configuration["webhooks"][0]["rules"]).flat_map(resources).collect()
}

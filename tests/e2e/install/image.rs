//! The chart's pods, run from the image that `scripts/image` builds, with nothing around them but what a node gives.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::node::{self, entries, text};
use super::release::{NAME, NAMESPACE, Release};
use super::widgets::Widget;
use crate::support::mount::project;
use crate::support::{ControlPlane, Guard, run, tool};

const BINARY: &str = "usr/local/bin/status-guard";
/// In every API server's certificate. Only the container's own `/etc/hosts` knows it.
const HOST_NAME: &str = "kubernetes.default.svc";

#[tokio::test(flavor = "multi_thread")]
async fn the_chart_runs_from_the_image() {
    let binary =
        PathBuf::from(std::env::var("STATUS_GUARD_STATIC_BINARY").expect("scripts/e2e builds the static binary"));
    let plane = ControlPlane::start().await;
    let container = Container::unpack(&binary, plane.folder()).await;
    container.matches_the_dockerfile().await;
    runs_an_exec_plugin(&plane, &container.root.join(BINARY)).await;

    let widget = Widget::create(&plane).await;
    let policies = json!({"widgets": {"match": {"kinds": ["Widget"]}, "mode": "Enforce"}});
    let mut release = Release::install(plane, "helm", json!({"policies": policies})).await;
    let pod = release.pod_template().await["spec"].take();
    let port = container.mount(&release.plane, &pod).await;
    let command = |pod: &Value, host| {
        let mut command = container.command();
        node::configure(&mut command, pod, Path::new(""));
        command.env("KUBERNETES_SERVICE_HOST", host).env("KUBERNETES_SERVICE_PORT", &port);
        command
    };

    container.change_modes("a-w").await;
    // This tries to write a development CA, which shows that the root cannot be written.
    let mut writing = container.command();
    writing.args(["serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]);
    Guard::spawn(writing).await.logged("cannot keep a development CA").await;

    release.admit(Guard::spawn(command(&pod, "127.0.0.1")).await).await;
    release.is_healthy().await;
    widget.shows_the_headline_rules().await;
    let test_pod: Value = serde_saphyr::from_str(release.helm(&["get", "hooks", NAME]).await.success()).unwrap();
    assert!(run(command(&test_pod["spec"], HOST_NAME), "").await.success().contains("The API server's calls arrive."));
    // Otherwise only root could remove the folder.
    container.change_modes("u+w").await;
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Someone who runs a command from the image may give it a kubeconfig that names a plugin.
async fn runs_an_exec_plugin(plane: &ControlPlane, binary: &Path) {
    let mut kubeconfig = read_json(&plane.kubeconfig());
    let (user, version) = (&mut kubeconfig["users"][0]["user"], "client.authentication.k8s.io/v1");
    let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": user["token"]}});
    *user = json!({"exec": {
        "apiVersion": version, "command": "echo", "args": [credential.to_string()], "interactiveMode": "Never",
    }});
    let path = plane.folder().join("exec.kubeconfig");
    fs::write(&path, kubeconfig.to_string()).unwrap();
    let mut audit = Command::new(binary);
    audit.args(["audit", "-o=json"]).env("KUBECONFIG", path);
    assert_eq!(run(audit, "").await.json()["objects"], 0);
}

struct Container {
    root: PathBuf,
    /// The image's settings.
    config: Value,
}

impl Container {
    async fn unpack(binary: &Path, folder: &Path) -> Self {
        let build = async |name| {
            let mut build = Command::new(repository("scripts/image"));
            build.arg(folder.join(name)).env("STATUS_GUARD_BINARY", binary);
            run(build, "").await.success().trim().to_owned()
        };
        let digest = build("image").await;
        assert_eq!(build("again").await, digest);

        let root = folder.join("root");
        let mut unpack = tool("umoci");
        unpack.args(["raw", "unpack", "--rootless", "--image=image", "root"]).current_dir(folder);
        run(unpack, "").await.success();
        let blob = |digest: &str| read_json(&folder.join("image/blobs").join(digest.replace(':', "/")));
        Self { root, config: blob(text(&blob(&digest)["config"]["digest"]))["config"].take() }
    }

    async fn matches_the_dockerfile(&self) {
        let dockerfile = fs::read_to_string(repository("Dockerfile")).unwrap().replace("\\\n", "");
        let stage = dockerfile.split_once("\nFROM scratch\n").unwrap().1;
        let (mut config, mut files) = (json!({}), Vec::new());
        for (instruction, rest) in stage.lines().filter_map(|line| line.split_once(' ')) {
            match instruction {
                "#" => {}
                "COPY" => files.push(format!(".{}", rest.rsplit(' ').next().unwrap())),
                "USER" => config["User"] = rest.into(),
                "WORKDIR" => config["WorkingDir"] = rest.into(),
                "ENTRYPOINT" => config["Entrypoint"] = serde_json::from_str(rest).unwrap(),
                "CMD" => config["Cmd"] = serde_json::from_str(rest).unwrap(),
                "LABEL" => {
                    for label in rest.split("\" ") {
                        let (name, value) = label.trim().split_once('=').unwrap();
                        config["Labels"][name] = value.trim_matches('"').into();
                    }
                }
                _ => panic!("scripts/image has nothing like {instruction}"),
            }
        }
        assert_eq!(self.config, config);
        let mut find = Command::new("find");
        find.args([".", "!", "-type", "d"]).current_dir(&self.root);
        let mut found: Vec<_> = run(find, "").await.success().lines().map(String::from).collect();
        found.sort();
        assert_eq!(found, files);
    }

    /// Writes the pod's volumes, its account's, and its `/etc/hosts`. Returns the API server's port.
    async fn mount(&self, plane: &ControlPlane, pod: &Value) -> String {
        node::mount_volumes(plane, pod, &self.root).await;
        let cluster = read_json(&plane.kubeconfig())["clusters"][0]["cluster"].take();
        let account = [
            ("token", plane.token_of(NAMESPACE, text(&pod["serviceAccountName"])).await),
            ("ca.crt", fs::read_to_string(text(&cluster["certificate-authority"])).unwrap()),
            ("namespace", NAMESPACE.to_owned()),
        ];
        project(&self.root.join("var/run/secrets/kubernetes.io/serviceaccount"), &account);
        fs::write(self.root.join("etc/hosts"), format!("127.0.0.1 localhost {HOST_NAME}\n")).unwrap();
        text(&cluster["server"]).rsplit(':').next().unwrap().to_owned()
    }

    async fn change_modes(&self, change: &str) {
        let mut chmod = Command::new("chmod");
        chmod.args(["-R", change]).arg(&self.root);
        run(chmod, "").await.success();
    }

    /// The entry point, under chroot, as the image's user and with no capability. A user namespace needs no root.
    fn command(&self) -> Command {
        let (user, group) = text(&self.config["User"]).split_once(':').unwrap();
        let mut command = Command::new("/usr/bin/unshare");
        command.args(["--map-user", user, "--map-group", group, "--wd", text(&self.config["WorkingDir"]), "--root"]);
        command.arg(&self.root).args(entries(&self.config["Entrypoint"]).map(text)).env_clear();
        command
    }
}

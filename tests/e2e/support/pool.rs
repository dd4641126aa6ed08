//! Hands one test's servers on to the next, emptied. Starting them costs more CPU time than most tests do.

use std::collections::{BTreeMap, BTreeSet};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::{Client, Config};
use serde_json::{Value, json};

use super::process::Process;
use super::servers::Servers;

/// The starts of the keys in etcd that the API server keeps for itself, and goes on writing.
const OWN_KEYS: [&str; 11] = [
    "configmaps/kube-system/",
    "flowschemas/",
    "ipaddresses/",
    "leases/kube-system/",
    "masterleases/",
    "namespaces/kube-",
    "peerserverleases/",
    "prioritylevelconfigurations/",
    "ranges/",
    "servicecidrs/",
    "services/specs/default/kubernetes",
];
/// To delete more objects than this takes longer than to start new servers.
const MAX_DELETIONS: usize = 500;
const MAX_RESET_TIME: Duration = Duration::from_secs(20);

static IDLE: Mutex<Vec<(Servers, Snapshot, Watchdog)>> = Mutex::new(Vec::new());

/// Servers that hold only what new ones do, and the snapshot to give back with them.
pub async fn take() -> (Servers, Snapshot) {
    let idle = IDLE.lock().unwrap().pop();
    if let Some((servers, snapshot, watchdog)) = idle {
        drop(watchdog);
        match tokio::time::timeout(MAX_RESET_TIME, snapshot.restore(&servers)).await {
            Ok(Ok(())) => return (servers, snapshot),
            failure => println!("starting new servers, since the last test's cannot be emptied: {failure:?}"),
        }
    }
    let servers = Servers::start(&[]).await;
    let snapshot =
        Snapshot { revisions: revisions(&etcd(&servers)).await, groups: groups(&servers.connect().await).await };
    (servers, snapshot)
}

pub fn give_back(servers: Servers, snapshot: Snapshot) {
    let watchdog = Watchdog::of(&servers);
    IDLE.lock().unwrap().push((servers, snapshot, watchdog));
}

/// What the servers held when they were new.
pub struct Snapshot {
    revisions: BTreeMap<String, Value>,
    groups: BTreeSet<String>,
}

impl Snapshot {
    /// Deletes every newer object. That is done in etcd, where no webhook or finalizer can hold it up.
    async fn restore(&self, servers: &Servers) -> Result<(), String> {
        let (etcd, client) = (etcd(servers), servers.connect().await);
        loop {
            // Discovery is the last to learn of a deleted CRD.
            let has_caught_up = groups(&client).await == self.groups;
            let mut found = revisions(&etcd).await;
            for (key, revision) in &self.revisions {
                if found.remove(key).as_ref() != Some(revision) {
                    return Err(format!("{key} has changed"));
                }
            }
            if found.len() > MAX_DELETIONS {
                return Err(format!("they hold {} objects", found.len()));
            }
            // The API server may drop a built-in group from discovery along with a CRD that shared it.
            if let Some(key) = found.keys().find(|key| key.contains("definitions/") && key.ends_with(".k8s.io")) {
                return Err(format!("they hold {key}"));
            }
            if found.is_empty() && has_caught_up {
                return Ok(());
            }
            // CRDs go last, so that the API server has seen all else go by the time that discovery changes.
            let (crds, others): (Vec<_>, Vec<_>) = found.keys().partition(|key| key.starts_with("apiextensions."));
            for key in others.into_iter().chain(crds) {
                post(&etcd, "/v3/kv/deleterange", json!({"key": encode(&format!("/registry/{key}"))})).await;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

fn etcd(servers: &Servers) -> Client {
    Client::try_from(Config::new(servers.etcd_url.parse().unwrap())).unwrap()
}

async fn post(etcd: &Client, path: &str, body: Value) -> Value {
    etcd.request(hyper::Request::post(path).body(body.to_string().into_bytes()).unwrap()).await.unwrap()
}

fn encode(key: &str) -> String {
    BASE64_STANDARD.encode(key)
}

/// The revision of each object that a test could have written, by its key under `/registry/`.
async fn revisions(etcd: &Client) -> BTreeMap<String, Value> {
    let all = json!({"key": encode("/registry/"), "range_end": encode("/registry0"), "keys_only": true});
    let found = post(etcd, "/v3/kv/range", all).await;
    let entries = found["kvs"].as_array().unwrap().iter().map(|entry| {
        let key = String::from_utf8(BASE64_STANDARD.decode(entry["key"].as_str().unwrap()).unwrap()).unwrap();
        (key.trim_start_matches("/registry/").to_owned(), entry["mod_revision"].clone())
    });
    entries.filter(|(key, _)| !OWN_KEYS.iter().any(|own| key.starts_with(own))).collect()
}

async fn groups(client: &Client) -> BTreeSet<String> {
    client.list_api_groups().await.unwrap().groups.into_iter().map(|group| group.name).collect()
}

/// Stops idle servers when the test process exits, since a static is never dropped.
struct Watchdog(Child);

impl Watchdog {
    fn of(servers: &Servers) -> Self {
        let processes = [&servers.api_server, &servers.etcd];
        let mut shell = Command::new("sh");
        // `read` returns when this process's end of the pipe closes.
        shell.args(["-c", r#"read line; kill -KILL "$1" "$2"; shift 2; rm -rf "$@""#, "watchdog"]);
        shell.args(processes.map(|process| process.id().to_string()));
        shell.args(processes.map(Process::log_folder)).arg(servers.folder.path());
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

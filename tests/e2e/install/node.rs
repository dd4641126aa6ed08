//! Stands in for the kubelet: runs the binary as a pod's spec says, under the pod's own account.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::release::NAMESPACE;
use crate::support::mount::project;
use crate::support::{ControlPlane, status_guard};

pub fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

/// Writes the pod's volumes under `root`. A node does this at the start, and again when their sources change.
pub async fn mount_volumes(plane: &ControlPlane, pod: &Value, root: &Path) {
    for mount in entries(&pod["containers"][0]["volumeMounts"]) {
        let volume = entries(&pod["volumes"]).find(|volume| volume["name"] == mount["name"]).unwrap();
        let (kind, name) = match volume.get("secret") {
            Some(secret) => ("secret", text(&secret["secretName"])),
            None => ("configmap", text(&volume["configMap"]["name"])),
        };
        let source = plane.get(&format!("/api/v1/namespaces/{NAMESPACE}/{kind}s/{name}")).await;
        let decode =
            |data| if kind == "secret" { BASE64_STANDARD.decode(text(data)).unwrap() } else { text(data).into() };
        let files = source["data"].as_object().into_iter().flatten().map(|(name, data)| (name, decode(data)));
        project(&root.join(text(&mount["mountPath"]).trim_start_matches('/')), &files.collect::<Vec<_>>());
    }
}

/// The container's command, with its paths under `root` and its ports on loopback.
pub async fn command(plane: &ControlPlane, pod: &Value, images: &HashMap<String, PathBuf>, root: &Path) -> Command {
    let mut command = images.get(text(&pod["containers"][0]["image"])).map_or_else(|| status_guard(&[]), Command::new);
    configure(&mut command, pod, root);
    command.env("KUBECONFIG", plane.kubeconfig_of(NAMESPACE, text(&pod["serviceAccountName"])).await);
    command
}

/// Adds the container's arguments and variables.
pub fn configure(command: &mut Command, pod: &Value, root: &Path) {
    let container = &pod["containers"][0];
    let relocate = |argument: &str| match argument.split_once("=:") {
        Some((flag, _)) => format!("{flag}=127.0.0.1:0"),
        None => argument.replace("=/", &format!("={}/", root.display())),
    };
    command.args(entries(&container["args"]).map(text).map(relocate));
    command.envs(entries(&container["env"]).map(|variable| (text(&variable["name"]), text(&variable["value"]))));
}

/// The flag that makes the container listen on the port called `name`, such as `--listen`.
pub fn flag_of_port<'a>(pod: &'a Value, name: &Value) -> &'a str {
    let container = &pod["containers"][0];
    let port = &entries(&container["ports"]).find(|port| port["name"] == *name).unwrap()["containerPort"];
    entries(&container["args"]).find_map(|argument| text(argument).strip_suffix(&format!("=:{port}"))).unwrap()
}

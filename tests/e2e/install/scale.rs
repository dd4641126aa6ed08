//! The memory of a guard in a cluster with very many CRDs.

use std::time::Instant;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Api;
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};

use super::release::Release;
use super::widgets::Widget;
use crate::support::{ControlPlane, crd_with_status};

const CRDS: u64 = 1000;
const POLICIES: usize = 200;
const TARGET_MIB: u64 = 64;

fn fields(count: usize) -> Value {
    let field = json!({"type": "string", "description": "A sentence or two, as a generator would write. ".repeat(4)});
    json!({"type": "object", "properties": (0..count).map(|index| (format!("field{index}"), field.clone())).collect::<Value>()})
}

/// About 35 KB: 100 described fields of spec, and 40 of status beside the usual conditions.
fn crd(index: u64) -> Value {
    let text = json!({"type": "string", "maxLength": 1024});
    let condition = json!({"type": "object", "required": ["type", "status"], "properties": {
        "type": text, "reason": text, "message": text, "observedGeneration": {"type": "integer"},
        "status": {"type": "string", "enum": ["True", "False", "Unknown"]},
        "lastTransitionTime": {"type": "string", "format": "date-time"},
    }});
    let status = json!({"type": "object", "properties": {"atProvider": fields(40), "conditions": {"type": "array", "items": condition}}});
    let mut crd = crd_with_status(&format!("g{}.scale.test", index / 10), &format!("Kind{index}"), &status);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = fields(100);
    crd
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, and the API server several GiB"]
async fn a_thousand_crds_and_two_hundred_policies() {
    let plane = ControlPlane::start().await;
    let widget = Widget::create(&plane).await;
    let mut release = Release::start(plane, json!({})).await;
    release.is_healthy().await;
    println!("with one CRD: {:?} MiB", release.pods[0].peak_memory());

    let crds = Api::<CustomResourceDefinition>::all(release.plane.client());
    for crd in (1..CRDS).map(crd) {
        crds.patch(crd["metadata"]["name"].as_str().unwrap(), &PatchParams::apply("tests"), &Patch::Apply(&crd))
            .await
            .unwrap();
    }
    let policy = |index| {
        let spec =
            json!({"match": {"kinds": [format!("Kind{index}")]}, "volatile": {"messagePatterns": ["trace-[0-9a-f]+"]}});
        json!({"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": format!("p{index}")}, "spec": spec})
    };
    release
        .plane
        .apply(
            &json!({"apiVersion": "v1", "kind": "List", "items": (0..POLICIES).map(policy).collect::<Value>()})
                .to_string(),
        )
        .await;
    release.pods[0].metric_reaches("status_guard_registered_resources", &[], CRDS).await;

    let started = Instant::now();
    let late = release.spawn_pod().await;
    release.admit(late).await;
    println!("a new replica was ready after {:?}", started.elapsed());
    release.plane.restart_api_server().await;
    release.is_healthy().await;
    widget.becomes_guarded(true).await;

    for (pod, history) in release.pods.iter().skip(1).zip(["watched them arrive", "listed them"]) {
        let peak = pod.peak_memory().expect("this measurement needs Linux");
        println!("a replica that {history}, and listed them again after a restart: {peak} MiB");
        assert!(peak < TARGET_MIB);
    }
}

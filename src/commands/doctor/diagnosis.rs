//! Turns the API server's account of a failed call into a likely cause.

use k8s_openapi::api::admissionregistration::v1::ServiceReference;
use k8s_openapi::api::discovery::v1::EndpointSlice;
use kube::api::ListParams;
use kube::{Api, Client};

use crate::client::request::send;

const BLOCKED: &str = "A blocked port: a firewall, a security group or a NetworkPolicy keeps the API server from the \
    pods' port, or the pod network cannot be reached from the control plane and needs `hostNetwork`.";

/// Text in an error from Go or the API server, and the cause that it proves. The first match is used.
const SIGNS: [(&[&str], &str); 7] = [
    (&["certificate has expired"], "The serving certificate has expired, or a clock is wrong. See the pods' log."),
    (&["certificate is valid for", "not valid for any names"], "The serving certificate lacks the Service's DNS name."),
    (
        &["x509:", "unable to load root certificates"],
        "A wrong bundle: the caBundle lacks the CA that signed the serving certificate.",
    ),
    (
        &["certificate required", "bad certificate", "unknown certificate authority"],
        "The guard checks client certificates, and the API server's admission kubeconfig gives none that it accepts.",
    ),
    (&["\" not found"], "The Service does not exist. `helm upgrade` restores it."),
    (&["no endpoints available"], "No endpoints: no pod is ready. See `kubectl get pods` and the pods' log."),
    (&["unable to handle the request"], "The guard is overloaded. See status_guard_requests_refused_total."),
];

pub(super) async fn likely_cause(client: &Client, service: Option<&ServiceReference>, message: &str) -> String {
    let says = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
    if let Some((_, cause)) = SIGNS.iter().find(|(signs, _)| says(signs)) {
        return (*cause).to_owned();
    }
    let Some(service @ ServiceReference { namespace, name, .. }) = service else {
        return "The guard that registered this URL has stopped, or the API server cannot reach it.".to_owned();
    };
    let no_endpoints = format!(
        "No endpoints: no pod is ready behind the Service {namespace}/{name}. See `kubectl get pods -n {namespace}`."
    );
    match has_ready_endpoints(client, service).await {
        Some(false) => no_endpoints,
        None if says(&["connection refused"]) => no_endpoints,
        _ if says(&["deadline exceeded", "imeout", "no route to host", "connection refused"]) => BLOCKED.to_owned(),
        _ => "The connection broke. See the pods' log, and any proxy or service mesh in front of them.".to_owned(),
    }
}

/// None if we may not look.
async fn has_ready_endpoints(client: &Client, service: &ServiceReference) -> Option<bool> {
    let api = Api::<EndpointSlice>::namespaced(client.clone(), &service.namespace);
    let of_service = ListParams::default().labels(&format!("kubernetes.io/service-name={}", service.name));
    let mut endpoints = send(api.list(&of_service)).await.ok()?.into_iter().flat_map(|slice| slice.endpoints);
    Some(endpoints.any(|endpoint| endpoint.conditions.and_then(|conditions| conditions.ready) != Some(false)))
}

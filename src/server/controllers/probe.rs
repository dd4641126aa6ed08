//! Proves that the API server's calls arrive, which a webhook that fails open would otherwise never tell.
//!
//! The probe is a dry run of creating a labelled `StatusPolicy`. An entry that fails closed matches only that, so the
//! answer is our warning or the API server's own account of why the call failed. With `--register` the cluster may lack
//! that kind, so a Namespace serves too.

use std::time::{Duration, Instant};

use http_body_util::BodyExt;
use hyper::header::WARNING;
use k8s_openapi::api::core::v1::Namespace;
use kube::Client;
use kube::api::{ApiResource, DynamicObject, Patch, PatchParams};
use kube::core::{Request, Resource, Status};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::client::request::{self, LONGEST_PAUSE, MANAGER, pauses};
use crate::server::controllers::policies;
use crate::server::controllers::registration::DesiredConfig;
use crate::server::metrics::register;
use crate::server::readiness::{Readiness, Task};

/// Its value is the name of the configuration to probe.
pub(crate) const LABEL: &str = "status-guard.dev/probe";
/// Applying a fixed name, unlike a POST, is a right that `resourceNames` can narrow.
const NAME: &str = "status-guard-probe";

const PATIENCE: Duration = Duration::from_secs(5);

/// What the webhook answers a probe with.
pub(crate) const PROBE_WARNING: &str = "status-guard: probe received";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProbeFailure {
    /// With the API server's message.
    #[error("the API server's calls do not arrive: {0}")]
    CallFailed(String),
    #[error("the API server did not call the probe's webhook")]
    NotCalled,
    #[error("cannot send the probe: {0}")]
    NotSent(String),
}

pub(crate) async fn send(client: &Client, configuration: &str) -> Result<(), ProbeFailure> {
    send_as(client, configuration, &policies::resource()).await
}

/// For `--register`: repeats the probe until it arrives, or fails after a while if it `gives_up`. False if we have
/// the right to send neither sort of probe.
pub(crate) async fn until_it_arrives(
    client: &Client,
    configuration: &str,
    gives_up: bool,
    mut task: Task,
) -> anyhow::Result<bool> {
    let started = Instant::now();
    loop {
        let result = match send_as(client, configuration, &ApiResource::erase::<Namespace>(&())).await {
            Err(ProbeFailure::NotSent(cause)) => send(client, configuration).await.map_err(|failure| match failure {
                ProbeFailure::NotSent(_) => ProbeFailure::NotSent(cause),
                other => other,
            }),
            result => result,
        };
        // The API server takes a moment to see the configurations, and may still call a guard that was killed.
        let is_overdue = |failure: &ProbeFailure| {
            started.elapsed() > PATIENCE * if matches!(failure, ProbeFailure::NotCalled) { 6 } else { 1 }
        };
        match result {
            Ok(()) => {
                task.succeeded();
                return Ok(true);
            }
            Err(failure @ ProbeFailure::NotSent(_)) => {
                tracing::warn!("{failure}; going on without proof that the API server's calls arrive");
                return Ok(false);
            }
            Err(failure) if is_overdue(&failure) && gives_up => anyhow::bail!("{failure}; check the URL of --register"),
            Err(failure) => {
                let pause = if is_overdue(&failure) {
                    task.failed(failure);
                    LONGEST_PAUSE
                } else {
                    Duration::from_millis(100)
                };
                tokio::time::sleep(pause).await;
            }
        }
    }
}

async fn send_as(client: &Client, configuration: &str, resource: &ApiResource) -> Result<(), ProbeFailure> {
    let (parts, body) = request::send(dry_run(client, configuration, resource))
        .await
        .map_err(|error| ProbeFailure::NotSent(error.to_string()))?;
    if parts.status.is_success() {
        let mut warnings = parts.headers.get_all(WARNING).iter().filter_map(|warning| warning.to_str().ok());
        return warnings.any(|warning| warning.contains(PROBE_WARNING)).then_some(()).ok_or(ProbeFailure::NotCalled);
    }
    let message = serde_json::from_slice::<Status>(&body).map_or_else(|_| parts.status.to_string(), |it| it.message);
    Err(match message.split_once("failed calling webhook \"probe.status-guard.dev\": ") {
        Some((_, cause)) => ProbeFailure::CallFailed(cause.trim_start_matches("failed to call webhook: ").to_owned()),
        None if parts.status == 404 => ProbeFailure::NotSent("the StatusPolicy CRD is not installed".to_owned()),
        None => ProbeFailure::NotSent(message),
    })
}

async fn dry_run(
    client: &Client,
    configuration: &str,
    resource: &ApiResource,
) -> kube::Result<(hyper::http::response::Parts, bytes::Bytes)> {
    let mut probe = DynamicObject::new(NAME, resource);
    probe.metadata.labels = Some([(LABEL.to_owned(), configuration.to_owned())].into());
    let request = Request::new(DynamicObject::url_path(resource, None))
        .patch(NAME, &PatchParams::apply(MANAGER).dry_run(), &Patch::Apply(probe))
        .map_err(kube::Error::BuildRequest)?;
    let (parts, body) = client.send(request.map(Into::into)).await?.into_parts();
    Ok((parts, body.collect().await?.to_bytes()))
}

/// Repeats the probe once the process is ready, and exports the result. The future never ends.
pub(crate) fn repeat(
    client: Client,
    configuration: String,
    interval: Duration,
    desired: DesiredConfig,
    readiness: Readiness,
    registry: &mut Registry,
) -> impl Future<Output = ()> + use<> {
    let success: Gauge =
        register(registry, "status_guard_probe_success", "1 if the API server's last probe call arrived");
    async move {
        let mut task = readiness.task("probe");
        let mut retries = pauses();
        readiness.ready().await;
        loop {
            let result = send(&client, &configuration).await;
            success.set(result.is_ok().into());
            // Rules that point at an unreachable webhook would make every status write wait for its timeout.
            if !matches!(result, Err(ProbeFailure::CallFailed(_))) {
                desired.start_serving();
            }
            let retry = retries.next().unwrap_or(LONGEST_PAUSE);
            let pause = if result.is_ok() { interval } else { retry.min(interval) };
            if result.is_ok() {
                retries = pauses();
            }
            // A new pod takes a moment to appear behind its Service, which is not worth a warning.
            if result.is_ok() || retry == LONGEST_PAUSE {
                task.report(result);
            }
            tokio::time::sleep(pause).await;
        }
    }
}

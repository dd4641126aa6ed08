//! Reads a run's children live, within the time of its review.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use kube::Client;
use kube::api::GetParams;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::connect::describe;
use crate::rules::ChildReference;
use crate::schema::Definition;

/// Across all reviews, so that many large runs ending together do not flood the API server.
const MAX_READS_IN_FLIGHT: usize = 32;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "children")]
pub(crate) struct Args {
    /// A resource that a run's childReferences may be read from, with --cluster (repeatable; replaces the default;
    /// `none` allows none)
    #[arg(
        long = "child-resource",
        value_name = "PLURAL.GROUP",
        value_parser = resource,
        default_values = ["taskruns.tekton.dev", "customruns.tekton.dev", "pipelineruns.tekton.dev"],
    )]
    resources: Vec<String>,
}

pub(crate) fn resource(text: &str) -> Result<String, &'static str> {
    let is_a_crd_name = text.split('.').count() >= 3 && text.split('.').all(|part| !part.is_empty());
    (is_a_crd_name || text == "none")
        .then(|| text.to_lowercase())
        .ok_or("expected a CRD's name, such as taskruns.tekton.dev, or none")
}

/// Why a child was not read. `reason` is a metric label.
pub(crate) struct Failure {
    pub(crate) reason: &'static str,
    pub(crate) cause: String,
}

pub(crate) struct Reader {
    client: Client,
    allowed: Vec<String>,
    reads: Semaphore,
}

/// All that a review needs of a child.
#[derive(Deserialize)]
struct Child {
    metadata: Metadata,
    status: Option<Status>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    owner_references: Option<Value>,
}

#[derive(Deserialize, Serialize)]
struct Status {
    conditions: Option<Value>,
}

impl Reader {
    pub(crate) fn new(client: Client, args: &Args) -> Self {
        Self { client, allowed: args.resources.clone(), reads: Semaphore::new(MAX_READS_IN_FLIGHT) }
    }

    /// The children that exist and could be read within `allowance`, and why any others could not.
    pub(crate) async fn read(
        &self,
        namespace: &str,
        wanted: Vec<(Option<Arc<Definition>>, ChildReference)>,
        allowance: Duration,
    ) -> (Vec<Value>, Vec<Failure>) {
        let deadline = Instant::now() + allowance;
        let reads = wanted.iter().map(|(definition, reference)| async move {
            timeout_at(deadline, self.read_one(namespace, definition.as_deref(), reference)).await.unwrap_or_else(
                |_| {
                    let cause = format!("{} {} was not read within {allowance:?}", reference.kind, reference.name);
                    Err(Failure { reason: "timeout", cause })
                },
            )
        });
        let (mut children, mut failures) = (Vec::new(), Vec::new());
        for result in join_all(reads).await {
            match result {
                Ok(child) => children.extend(child),
                Err(failure) => failures.push(failure),
            }
        }
        (children, failures)
    }

    async fn read_one(
        &self,
        namespace: &str,
        definition: Option<&Definition>,
        ChildReference { group, version, kind, name }: &ChildReference,
    ) -> Result<Option<Value>, Failure> {
        let is_allowed = |it: &&Definition| it.namespaced && self.allowed.contains(&format!("{}.{group}", it.plural));
        let Some(Definition { plural, .. }) = definition.filter(is_allowed) else {
            let cause = format!("{kind} of {group} is not a namespaced custom resource that --child-resource names");
            return Err(Failure { reason: "not-allowed", cause });
        };
        let collection = kube::core::Request::new(format!("/apis/{group}/{version}/namespaces/{namespace}/{plural}"));
        let failure = |reason, cause: String| Failure { reason, cause: format!("cannot read {kind} {name}: {cause}") };
        let request = collection.get(name, &GetParams::default()).map_err(|it| failure("error", it.to_string()))?;

        let _permit = self.reads.acquire().await;
        match self.client.request::<Child>(request).await {
            Ok(child) => Ok(Some(json!({"metadata": child.metadata, "status": child.status}))),
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
            Err(kube::Error::Api(status)) if status.code == 403 => Err(failure("forbidden", status.message)),
            Err(error) => Err(failure("error", describe(&error))),
        }
    }
}

//! Reads a list a page at a time, as unparsed objects.

use std::time::Duration;

use kube::Client;
use kube::api::ListParams;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cluster::connect::describe;

/// Small, because the first pages of several kinds are in memory at once.
const FIRST_PAGE: u32 = 50;
pub(super) const PAGE: u32 = 250;
/// A little over the API server's own limit, so that its error comes first.
pub(super) const PATIENCE: Duration = Duration::from_secs(65);
const ATTEMPTS: u32 = 5;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("{}", describe(.0))]
    Api(#[from] kube::Error),
    #[error("the API server does not answer")]
    Timeout,
}

impl Error {
    pub(super) fn code(&self) -> Option<u16> {
        if let Self::Api(kube::Error::Api(status)) = self { Some(status.code) } else { None }
    }
}

pub(super) async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(PATIENCE, request).await.map_err(|_| Error::Timeout)??)
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: kube::api::ListMeta,
    items: Option<Vec<Box<RawValue>>>,
}

pub(super) struct Pages {
    client: Client,
    path: String,
    /// For the next page, if there is one.
    params: Option<ListParams>,
}

impl Pages {
    pub(super) fn new(client: &Client, path: String, params: ListParams) -> Self {
        Self { client: client.clone(), path, params: Some(params.limit(FIRST_PAGE)) }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Vec<Box<RawValue>>>, Error> {
        let Some(mut params) = self.params.take() else { return Ok(None) };
        let mut attempt = 1;
        let page = loop {
            let request = kube::core::Request::new(&self.path).list(&params).map_err(kube::Error::BuildRequest)?;
            let status = match in_time(self.client.request::<Page>(request)).await {
                Err(Error::Api(kube::Error::Api(status))) if attempt < ATTEMPTS => status,
                outcome => break outcome?,
            };
            match (status.code, status.metadata.as_ref().and_then(|metadata| metadata.continue_.clone())) {
                // The list's snapshot has been compacted away. This token goes on from the same place in a newer one.
                (410, token @ Some(_)) => params.continue_token = token,
                (429, _) => tokio::time::sleep(Duration::from_secs(attempt.into())).await,
                _ => return Err(kube::Error::Api(status).into()),
            }
            attempt += 1;
        };
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.params = token.map(|token| params.limit(PAGE).continue_token(&token));
        Ok(Some(page.items.unwrap_or_default()))
    }
}

//! Reads a list a page at a time, as unparsed objects.

use backon::{ExponentialBuilder, Retryable};
use kube::Client;
use kube::api::ListParams;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::client::request::{RequestError, send};

/// Small, because the first pages of several kinds are in memory at once.
const FIRST_PAGE: u32 = 50;
pub(crate) const PAGE: u32 = 250;

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: kube::api::ListMeta,
    items: Option<Vec<Box<RawValue>>>,
}

pub(crate) struct Pages {
    client: Client,
    path: String,
    /// For the next page, if there is one.
    params: Option<ListParams>,
}

impl Pages {
    pub(crate) fn new(client: &Client, path: String, params: ListParams) -> Self {
        Self { client: client.clone(), path, params: Some(params.limit(FIRST_PAGE)) }
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Vec<Box<RawValue>>>, RequestError> {
        let Some(params) = self.params.take() else { return Ok(None) };
        let mut page = self.get(&params).await;
        // The list's snapshot has been compacted away. This token goes on from the same place in a newer one.
        if let Err(RequestError::Failed(kube::Error::Api(status))) = &page
            && status.code == 410
            && let Some(token) = status.metadata.as_ref().and_then(|metadata| metadata.continue_.clone())
        {
            page = self.get(&params.clone().continue_token(&token)).await;
        }
        let page = page?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.params = token.map(|token| params.limit(PAGE).continue_token(&token));
        Ok(Some(page.items.unwrap_or_default()))
    }

    /// Hands over each object of the rest of the list.
    pub(crate) async fn for_each(mut self, mut take: impl FnMut(&str)) -> Result<(), RequestError> {
        while let Some(page) = self.next().await? {
            for object in &page {
                take(object.get());
            }
        }
        Ok(())
    }

    async fn get(&self, params: &ListParams) -> Result<Page, RequestError> {
        let request = || async {
            self.client
                .request(kube::core::Request::new(&self.path).list(params).map_err(kube::Error::BuildRequest)?)
                .await
        };
        (|| send(request()))
            .retry(ExponentialBuilder::new().with_max_times(4))
            .when(|error| error.code() == Some(429))
            .await
    }
}

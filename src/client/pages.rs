//! Reads a list a page at a time, as unparsed objects.

use backon::{ExponentialBuilder, Retryable};
use kube::Api;
use kube::api::{ListParams, ObjectList};

use super::raw::RawObject;
use super::request::{RequestError, send};

/// Small, because the first pages of several kinds are in memory at once.
const FIRST_PAGE: u32 = 50;
pub(crate) const PAGE: u32 = 250;

pub(crate) struct Pages {
    api: Api<RawObject>,
    /// For the next page, if there is one.
    params: Option<ListParams>,
}

impl Pages {
    pub(crate) fn new(api: Api<RawObject>, params: ListParams) -> Self {
        Self { api, params: Some(params.limit(FIRST_PAGE)) }
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Vec<RawObject>>, RequestError> {
        let Some(params) = self.params.take() else { return Ok(None) };
        let mut page = self.get(&params).await;
        // etcd no longer has the revision that was being listed. The error's token continues in a newer one.
        if let Err(RequestError::Failed(kube::Error::Api(status))) = &page
            && status.code == 410
            && let Some(token) = status.metadata.as_ref().and_then(|metadata| metadata.continue_.clone())
        {
            page = self.get(&params.clone().continue_token(&token)).await;
        }
        let page = page?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.params = token.map(|token| params.limit(PAGE).continue_token(&token));
        Ok(Some(page.items))
    }

    /// Hands over each object of the rest of the list.
    pub(crate) async fn for_each(mut self, mut take: impl FnMut(&str)) -> Result<(), RequestError> {
        while let Some(page) = self.next().await? {
            for object in &page {
                take(&object.json);
            }
        }
        Ok(())
    }

    async fn get(&self, params: &ListParams) -> Result<ObjectList<RawObject>, RequestError> {
        (|| send(self.api.list(params)))
            .retry(ExponentialBuilder::new().with_max_times(4))
            .when(|error| error.code() == Some(429))
            .await
    }
}

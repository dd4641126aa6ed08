//! The rights that backfill needs to a kind.

use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SubjectAccessReview};
use k8s_openapi::api::rbac::v1::PolicyRule;
use kube::api::PostParams;
use kube::{Api, Client};

use crate::client::request::{RequestError, send};
use crate::model::schema::Crd;

/// Each subresource and verb.
const NEEDED: [(&str, &str); 4] = [("", "get"), ("", "list"), ("", "watch"), ("status", "patch")];

pub(crate) fn rules(crd: &Crd) -> Vec<PolicyRule> {
    let rule = |(subresource, verb): (&str, &str)| PolicyRule {
        api_groups: Some(vec![crd.group.clone()]),
        resources: Some(vec![format!("{}/{subresource}", crd.plural).trim_end_matches('/').to_owned()]),
        verbs: vec![verb.to_owned()],
        ..PolicyRule::default()
    };
    NEEDED.map(rule).into()
}

/// Whether `user`, or else the client's own, has them all. A watch goes on when its right is revoked, so we must ask.
pub(crate) async fn are_granted(client: &Client, crd: &Crd, user: Option<&str>) -> Result<bool, RequestError> {
    for (subresource, verb) in NEEDED {
        let [group, resource, subresource, verb] =
            [crd.group.as_str(), &crd.plural, subresource, verb].map(|it| Some(it.to_owned()));
        let asked = Some(ResourceAttributes { group, resource, subresource, verb, ..ResourceAttributes::default() });
        let answer = if let Some(user) = user {
            let mut review = SubjectAccessReview::default();
            (review.spec.user, review.spec.resource_attributes) = (Some(user.to_owned()), asked);
            send(Api::all(client.clone()).create(&PostParams::default(), &review)).await?.status
        } else {
            let mut review = SelfSubjectAccessReview::default();
            review.spec.resource_attributes = asked;
            send(Api::all(client.clone()).create(&PostParams::default(), &review)).await?.status
        };
        if answer.is_none_or(|it| !it.allowed) {
            return Ok(false);
        }
    }
    Ok(true)
}

//! An `AdmissionReview` request, borrowed from its body. kube's own type would build both objects in full.

use std::borrow::Cow;

use serde::Deserialize;

use crate::review::Unjudged;
use crate::status::Object;
use crate::text::one_line;

#[derive(Debug, thiserror::Error)]
#[error("the body is not an AdmissionReview of admission.k8s.io/v1: {}", one_line(.0, 200))]
pub(crate) struct NotAReview(String);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an AdmissionReview")]
struct Envelope<'a, R> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    request: R,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request")]
pub(crate) struct Request<'a> {
    #[serde(borrow)]
    pub(crate) uid: Cow<'a, str>,
    #[serde(borrow, default)]
    kind: Kind<'a>,
    #[serde(borrow, default)]
    sub_resource: Cow<'a, str>,
    #[serde(borrow, default)]
    operation: Cow<'a, str>,
    #[serde(borrow, default)]
    user_info: UserInfo<'a>,
    #[serde(borrow)]
    object: Option<Object<'a>>,
    #[serde(borrow)]
    old_object: Option<Object<'a>>,
    dry_run: Option<bool>,
    #[serde(borrow)]
    options: Option<UpdateOptions<'a>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Kind<'a> {
    #[serde(borrow)]
    group: Cow<'a, str>,
    #[serde(borrow)]
    version: Cow<'a, str>,
    #[serde(borrow)]
    #[serde(rename = "kind")]
    name: Cow<'a, str>,
}

#[derive(Debug, Default, Deserialize)]
struct UserInfo<'a> {
    #[serde(borrow, default)]
    username: Cow<'a, str>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct UpdateOptions<'a> {
    #[serde(borrow, default)]
    field_manager: Cow<'a, str>,
}

fn open<'a, R: Deserialize<'a>>(body: &'a [u8]) -> Result<R, NotAReview> {
    // One fast pass over all of it spares the parser a slower one for each string.
    let text = std::str::from_utf8(body).map_err(|error| NotAReview(error.to_string()))?;
    let envelope: Envelope<'a, R> = serde_json::from_str(text).map_err(|error| NotAReview(error.to_string()))?;
    if envelope.kind != "AdmissionReview" || envelope.api_version != "admission.k8s.io/v1" {
        return Err(NotAReview(format!("it is a {} of {}", envelope.kind, envelope.api_version)));
    }
    Ok(envelope.request)
}

/// The UID of a review that cannot be read in full. That is enough to allow it.
pub(crate) fn uid_of(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Bare {
        uid: String,
    }
    open::<Bare>(body).ok().map(|request| request.uid)
}

impl<'a> Request<'a> {
    pub(crate) fn parse(body: &'a [u8]) -> Result<Self, NotAReview> {
        let mut request: Self = open(body)?;
        // The API server always names the kind in the objects too; a review written by hand may not.
        if let Some(stored) = request.old_object.as_mut().filter(|it| it.kind.is_empty() || it.api_version.is_empty()) {
            stored.api_version = format!("{}/{}", request.kind.group, request.kind.version).into();
            stored.kind.clone_from(&request.kind.name);
        }
        Ok(request)
    }

    /// The stored and the written object, if this is an update of `status`.
    pub(crate) fn status_update(&self) -> Result<(&Object<'a>, &Object<'a>), Unjudged> {
        if self.operation != "UPDATE" || self.sub_resource != "status" {
            return Err(Unjudged::NotStatus);
        }
        self.old_object.as_ref().zip(self.object.as_ref()).ok_or(Unjudged::Unreadable)
    }

    pub(crate) fn created(&self) -> Option<&Object<'a>> {
        self.object.as_ref().filter(|_| self.operation == "CREATE")
    }

    pub(crate) fn user(&self) -> &str {
        &self.user_info.username
    }

    pub(crate) fn field_manager(&self) -> Option<&str> {
        self.options.as_ref().map(|options| &*options.field_manager).filter(|manager| !manager.is_empty())
    }

    /// The field manager, else the user.
    pub(crate) fn writer(&self) -> &str {
        self.field_manager().unwrap_or_else(|| self.user())
    }

    pub(crate) fn is_dry_run(&self) -> bool {
        self.dry_run == Some(true)
    }
}

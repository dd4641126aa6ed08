//! A custom resource as JSON text. kube's own dynamic type refuses one that nests deeper than 128 levels, and with it
//! the whole list.

use std::borrow::Cow;

use kube::Resource;
use kube::api::{ApiResource, DynamicObject, ObjectMeta};
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::value::RawValue;

use crate::model::status::Object;

#[derive(Clone, Debug)]
pub(crate) struct RawObject {
    /// Only what identifies it.
    metadata: ObjectMeta,
    pub(crate) json: Box<str>,
}

impl<'de> Deserialize<'de> for RawObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let object: Object<'_> = serde_json::from_str(json.get()).map_err(Error::custom)?;
        let [name, namespace, resource_version] = [object.name, object.namespace, object.resource_version]
            .map(|it| Some(it.into_owned()).filter(|it| !it.is_empty()));
        Ok(Self {
            metadata: ObjectMeta { name, namespace, resource_version, ..ObjectMeta::default() },
            json: json.into(),
        })
    }
}

impl Resource for RawObject {
    type DynamicType = ApiResource;
    type Scope = <DynamicObject as Resource>::Scope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::kind(resource)
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::group(resource)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::version(resource)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        DynamicObject::plural(resource)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

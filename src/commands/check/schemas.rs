//! `check --schemas`: judges CRDs by themselves.

use crate::engine::review::{Engine, Finding};
use crate::model::json::{Location, Step};
use crate::model::schema::Crd;
use crate::model::status::ObjectRef;

/// The findings of each served version, each with its place in the CRD.
pub(super) fn findings(crd: &Crd, engine: &Engine) -> Vec<(Location, Finding)> {
    engine.crds.extend([crd.clone()]);
    let kind = ObjectRef::kind(&crd.group, &crd.kind);
    let served = crd.versions.iter().enumerate().filter(|(_, version)| version.served);
    let found = served.flat_map(|(index, it)| engine.lint(&kind, &it.name).into_iter().map(move |it| (index, it)));
    found.map(|(index, it)| (in_the_schema(index, &it.place.clone().unwrap_or_default()), it)).collect()
}

/// Where a CRD declares the field that is at `place` in an object.
fn in_the_schema(version: usize, place: &Location) -> Location {
    let root = Location::default().key("spec").key("versions").index(version).key("schema").key("openAPIV3Schema");
    place.0.iter().fold(root, |schema, step| match step {
        Step::Key(key) => schema.key("properties").key(key),
        Step::Index(_) => schema.key("items"),
    })
}

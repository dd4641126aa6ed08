//! `check --schemas`: judges CRDs by themselves.

use std::path::Path;

use super::Checker;
use crate::files;
use crate::model::document::Item;
use crate::model::json::{Location, Step};
use crate::model::status::ObjectRef;
use crate::report::findings::Source;

impl Checker<'_> {
    pub(super) fn crd(&mut self, item: &Item<'_>, path: &Path) {
        let crd = match files::read_crd(item, path) {
            Ok(crd) => crd,
            Err(error) => return self.problem(error),
        };
        let (kind, file) = (ObjectRef::kind(&crd.group, &crd.kind), files::name(path));
        self.engine.crds.extend([crd.clone()]);
        self.judged += 1;
        let before = self.printer.findings();
        for (index, version) in crd.versions.iter().enumerate().filter(|(_, version)| version.served) {
            for finding in self.engine.lint(&kind, &version.name) {
                let place = in_the_schema(index, &finding.place.clone().unwrap_or_default());
                self.printer.gap();
                self.finding(&finding, &Source::in_file(&file, Some(item.line_of(&place))));
            }
        }
        if self.printer.findings() == before {
            self.printer.clean(&kind, &Source::in_file(&file, None));
        }
    }
}

/// Where a CRD declares the field that is at `place` in an object.
fn in_the_schema(version: usize, place: &Location) -> Location {
    let root = Location::default().key("spec").key("versions").index(version).key("schema").key("openAPIV3Schema");
    place.0.iter().fold(root, |schema, step| match step {
        Step::Key(key) => schema.key("properties").key(key),
        Step::Index(_) => schema.key("items"),
    })
}

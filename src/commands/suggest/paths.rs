//! Turns the places seen in some objects into paths that hold for all.

use std::collections::BTreeMap;

use crate::model::json::{Path, Segment};
use crate::model::schema::Shape;

/// This many paths that differ in one name only are taken for the values of a map.
const MIN_SIBLINGS: usize = 3;

/// Each path with `*` in place of the keys of maps, beside the paths that it stands for.
pub(super) fn generalize<'a>(
    paths: impl Iterator<Item = &'a Path> + Clone,
    schema: Shape<'_>,
) -> BTreeMap<Path, Vec<&'a Path>> {
    let starred = |path: &Path, at: usize| {
        let mut starred = path.clone();
        starred.0[at] = Segment::Values;
        starred
    };
    let inner_keys =
        |path: &'a Path| (2..path.0.len().saturating_sub(1)).filter(move |at| matches!(path.0[*at], Segment::Key(_)));
    let mut siblings: BTreeMap<_, usize> = BTreeMap::new();
    for path in paths.clone() {
        inner_keys(path).for_each(|at| *siblings.entry(starred(path, at)).or_default() += 1);
    }
    let mut general: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in paths {
        let by_siblings = inner_keys(path).map(|at| starred(path, at)).find(|it| siblings[it] >= MIN_SIBLINGS);
        general.entry(by_schema(by_siblings.as_ref().unwrap_or(path), schema)).or_default().push(path);
    }
    general
}

fn by_schema(path: &Path, mut shape: Shape<'_>) -> Path {
    let mut general = path.clone();
    for segment in general.0.iter_mut().skip(1) {
        let is_map = shape.is_map();
        shape = match &*segment {
            Segment::Key(key) => shape.field(key),
            Segment::Values => shape.field(""),
            _ => shape.entry(),
        };
        if is_map {
            *segment = Segment::Values;
        }
    }
    general
}

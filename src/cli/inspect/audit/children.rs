//! Reads the children of finished runs. One list of a child kind costs less than a request for each child.

use std::collections::HashSet;

use kube::api::ListParams;

use super::Audit;
use super::pages::Pages;
use crate::cli::inspect::judge::Children;
use crate::report::output::{Problem, Subject};
use crate::status::Object;
use crate::status::bounded::Literal;

#[derive(Default)]
pub(super) struct ChildKinds {
    listed: HashSet<Subject>,
    pub(super) children: Children,
}

impl ChildKinds {
    /// Lists each kind that `run` is the first to refer to, and names those that cannot be read.
    pub(super) async fn read_for(&mut self, audit: &Audit, run: &Object<'_>) -> Vec<Problem> {
        let mut problems = Vec::new();
        for reference in audit.judge.children_of(run) {
            let subject = Subject::kind(&reference.group, &reference.kind);
            let kind = audit.all_kinds.iter().find(|kind| kind.subject == subject);
            let Some(kind) = kind.filter(|_| self.listed.insert(subject.clone())) else { continue };
            let mut pages = Pages::new(&audit.client, audit.selection.path(kind), ListParams::default());
            while let Some(page) = pages.next().await.unwrap_or_else(|error| {
                problems
                    .push(Problem::new(subject.clone(), format!("children of this kind count as finished: {error}")));
                None
            }) {
                page.iter()
                    .flat_map(|child| serde_json::from_str(child.get()))
                    .for_each(|Literal(child)| self.children.add(&child));
            }
        }
        problems
    }
}

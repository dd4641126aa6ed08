//! Tells the writes in a recording from the API server's first tries on a stale copy, which were never stored.

use std::collections::VecDeque;

use jiff::SignedDuration;
use serde_json::Value;

use super::case::{self, Case};
use crate::model::document::{self, Document};
use crate::model::status::ObjectRef;

/// The API server tries again at once, so the second try is never further away than this.
const MAX_DELAY: SignedDuration = SignedDuration::from_secs(1);
const MAX_LINES_BETWEEN: usize = 64;

/// The documents of a file that have been read, and not yet judged.
#[derive(Default)]
pub(super) struct Lookahead(VecDeque<Document>);

impl Lookahead {
    pub(super) fn push(&mut self, document: Document) {
        self.0.push_back(document);
    }

    /// The next document. A line of a recording waits for those after it, unless the file `has_ended`.
    pub(super) fn pop(&mut self, has_ended: bool) -> Option<Document> {
        let is_due = has_ended || self.0.len() > MAX_LINES_BETWEEN;
        self.0.pop_front_if(|document| is_due || !case::is_recorded(&document.value))
    }

    /// Whether the writer's next review shows that the object went on without this write, as sent or as `repaired`.
    pub(super) fn shows_a_retry_of(&self, write: &Case<'_>, repaired: impl Fn() -> Option<Value>) -> bool {
        let Some((stored, time)) = write.stored.as_ref().zip(write.time).filter(|_| write.is_recorded) else {
            return false;
        };
        let name = &write.item.value["metadata"]["name"];
        let mut later_statuses = Vec::new();
        for document in self.0.iter().filter(|it| it.value["request"]["object"]["metadata"]["name"] == *name) {
            let items = document::items(std::slice::from_ref(document));
            let Some(Ok(Case { stored: Some(later), time: Some(later_time), user, .. })) =
                items.first().map(case::from_review)
            else {
                continue;
            };
            if later.uid != stored.uid || ObjectRef::of(&later) != ObjectRef::of(stored) {
                continue;
            }
            later_statuses.push(later.status().cloned());
            if user == write.user {
                return later.resource_version != stored.resource_version
                    && later_time.duration_since(time) < MAX_DELAY
                    && !later_statuses.contains(&write.written.status().cloned())
                    && repaired().is_none_or(|status| !later_statuses.contains(&Some(status)));
            }
        }
        false
    }
}

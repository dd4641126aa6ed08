//! One kind's watch, and what became of it.

use futures::StreamExt;
use futures::stream::{AbortHandle, BoxStream, abortable};
use kube::ResourceExt;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};

use super::tracker::{Rankings, Tracker};
use crate::client::kinds::Kind;
use crate::client::pages::PAGE;
use crate::client::raw::RawObject;
use crate::client::request::RequestError;
use crate::commands::audit::Audit;
use crate::server::follow::request_error;

pub(super) type WatchItem = Result<Event<RawObject>, watcher::Error>;

pub(super) struct Feed<'a> {
    pub(super) tracker: Tracker<'a>,
    pub(super) is_listed: bool,
    /// Why the kind was given up on.
    pub(super) failure: Option<RequestError>,
    /// The latest error that the watch tried to recover from.
    pub(super) interruption: Option<String>,
    stop: AbortHandle,
}

impl<'a> Feed<'a> {
    /// The watcher resumes a dropped watch where it left off, and lists again after one has expired.
    pub(super) fn start(audit: &'a Audit, kind: &'a Kind) -> (Self, BoxStream<'static, WatchItem>) {
        let api = kind.api(&audit.cluster.client, audit.selection.namespace.as_deref());
        let params = audit.selection.list_params();
        let mut config = watcher::Config::default().page_size(PAGE);
        (config.label_selector, config.field_selector) = (params.label_selector, params.field_selector);
        let (events, stop) = abortable(watcher::watcher(api, config).default_backoff());
        let tracker = Tracker::new(audit, kind);
        (Self { tracker, is_listed: false, failure: None, interruption: None, stop }, events.boxed())
    }

    pub(super) fn is_pending(&self) -> bool {
        !self.is_listed && self.failure.is_none()
    }

    /// `rankings` is there once the clock runs.
    pub(super) fn take(&mut self, item: WatchItem, rankings: Option<&mut Rankings>) {
        match item {
            Ok(Event::Init) => self.tracker.start_list(),
            // Between two lists lie any number of writes, so the difference is not judged as one.
            Ok(Event::InitApply(object)) => self.tracker.update(object.json, None),
            Ok(Event::InitDone) => {
                self.tracker.end_list();
                self.is_listed = true;
            }
            Ok(Event::Apply(object)) => self.tracker.update(object.json, rankings),
            Ok(Event::Delete(object)) => self.tracker.remove(object.namespace().unwrap_or_default(), object.name_any()),
            Err(error) => self.fail(request_error(error)),
        }
    }

    fn fail(&mut self, error: RequestError) {
        let code = error.code().unwrap_or_default();
        // An API server that has just started refuses everyone for a moment, until it has read the roles.
        let is_refused = matches!(code, 403..=405) && self.interruption.is_none();
        // The watch would be tried again for ever, and count nothing.
        let is_refused = is_refused || error.is_out_of_files();
        if code == 429 {
            // The kind's cache is being filled. The watch then starts from the list, so nothing is lost.
        } else if !self.is_listed || is_refused {
            self.give_up(error);
        } else {
            self.interruption = Some(error.to_string());
        }
    }

    pub(super) fn give_up(&mut self, why: RequestError) {
        self.failure = Some(why);
        self.stop.abort();
    }
}

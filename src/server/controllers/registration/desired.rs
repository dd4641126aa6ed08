//! What the rest of the process wants in the configurations.

use tokio::sync::watch;

use super::Resources;
use crate::server::tls::Bundle;

#[derive(Clone, Default)]
pub(crate) struct DesiredConfig(pub(super) watch::Sender<DesiredState>);

#[derive(Clone, Default)]
pub(super) struct DesiredState {
    /// None while our view of the CRDs may be out of date.
    pub(super) resources: Option<Resources>,
    /// Empty when someone else keeps the `caBundle`.
    pub(super) anchors: Bundle,
    pub(super) can_serve: bool,
}

impl DesiredConfig {
    pub(crate) fn set_resources(&self, resources: Option<Resources>) {
        self.set(|wanted| &mut wanted.resources, resources);
    }

    pub(crate) fn set_anchors(&self, anchors: Bundle) {
        self.set(|wanted| &mut wanted.anchors, anchors);
    }

    pub(crate) fn anchors(&self) -> Bundle {
        self.0.borrow().anchors.clone()
    }

    /// Until this is called, the process intercepts nothing new.
    pub(crate) fn start_serving(&self) {
        self.set(|wanted| &mut wanted.can_serve, true);
    }

    fn set<T: PartialEq>(&self, field: impl Fn(&mut DesiredState) -> &mut T, value: T) {
        self.0.send_if_modified(|wanted| std::mem::replace(field(wanted), value) != *field(wanted));
    }
}

//! Keeps the `rules` and `caBundle` of the two webhook configurations. Whoever installed them owns the rest.

mod configuration;
mod delayed_removal;
pub(crate) mod local;
mod reconciler;
mod rules;
mod selection;

pub(crate) use configuration::{Configuration, ObservedConfig, PAUSED, Side};
pub(crate) use reconciler::Reconciler;
pub(crate) use rules::{Resources, StatusResource};
pub(crate) use selection::CrdSelection;
use tokio::sync::watch;

use crate::server::tls::Bundle;

/// What the rest of the process wants in the configurations.
#[derive(Clone, Default)]
pub(crate) struct DesiredConfig(watch::Sender<DesiredState>);

#[derive(Clone, Default)]
struct DesiredState {
    /// None while our view of the CRDs may be out of date.
    resources: Option<Resources>,
    /// Empty when someone else keeps the `caBundle`.
    anchors: Bundle,
    can_serve: bool,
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

//! Keeps the `rules` and `caBundle` of the two webhook configurations. Whoever installed them owns the rest.

mod configuration;
mod delayed_removal;
mod desired;
pub(crate) mod local;
mod reconciler;
mod rules;
mod selection;

pub(crate) use configuration::{Configuration, ObservedConfig, PAUSED, Side, USER};
pub(crate) use desired::DesiredConfig;
pub(crate) use reconciler::Reconciler;
pub(crate) use rules::{Resources, StatusResource};
pub(crate) use selection::CrdSelection;

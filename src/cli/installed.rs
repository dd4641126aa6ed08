//! What the chart has passed to a guard's pods.

use anyhow::{Context, Result};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::{Api, Client};
use serde::Deserialize;

use super::files;
use crate::cluster::registration::Configuration;
use crate::cluster::request::send;
use crate::document;
use crate::policy::{Mode, RuleInfo, Settings, StatusPolicy};

/// The chart's record, on the mutating configuration.
const SETTINGS_ANNOTATION: &str = "status-guard.dev/settings";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Installed {
    mode: Mode,
    strict: bool,
    dry_run: bool,
    namespace: String,
    config_map: String,
}

impl Installed {
    /// `None` for a guard that is not from the chart.
    pub(super) fn of(guard: &Configuration) -> Result<Option<Self>> {
        let installed = guard.annotations.get(SETTINGS_ANNOTATION).map(|text| serde_json::from_str(text)).transpose();
        installed.with_context(|| format!("cannot read the annotation {SETTINGS_ANNOTATION}"))
    }

    pub(super) fn settings(&self) -> Settings {
        Settings { mode: self.mode, strict: self.strict, dry_run: self.dry_run }
    }

    pub(super) async fn policies(&self, client: &Client, catalog: &[RuleInfo]) -> Result<Vec<StatusPolicy>> {
        let api = Api::<ConfigMap>::namespaced(client.clone(), &self.namespace);
        let mut policies = Vec::new();
        for (file, text) in send(api.get(&self.config_map)).await?.data.unwrap_or_default() {
            let place = || format!("{file} in the ConfigMap {}/{}", self.namespace, self.config_map);
            for item in files::items(&document::parse(text.as_bytes()).with_context(place)?) {
                policies.push(StatusPolicy::from_value(item.value, catalog).with_context(place)?);
            }
        }
        Ok(policies)
    }
}

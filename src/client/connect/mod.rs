//! Finds the cluster the way kubectl does.

mod credentials;
mod kubeconfig;
mod oidc;
mod proxy;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use kube::{Client, Config};

use self::kubeconfig::Kubeconfigs;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client for the cluster of `context` in `kubeconfig`, each with kubectl's default. Nothing is sent yet.
pub(crate) async fn client(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Client> {
    let mut config = config(kubeconfig, context).await?;
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    // kube would retry a 503 for minutes in silence. Callers report the error, and retry where that helps.
    config.default_retry = false;
    let user = config.auth_info.clone();
    Client::try_from(config)
        .map_err(|error| anyhow!("cannot use the cluster's credentials: {}", credentials::explain(&error, &user)))
}

async fn config(kubeconfig: Option<&Path>, context: Option<&str>) -> Result<Config> {
    let files = Kubeconfigs::read(kubeconfig).context("cannot load the kubeconfig")?;
    let is_asked_for = kubeconfig.is_some() || std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty());
    match context.or(files.current_context()) {
        Some(context) => files.config(context).await.context("cannot load the kubeconfig"),
        // A kubeconfig that was asked for and is of no use must not lead to some other cluster.
        None if !is_asked_for && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
            Config::incluster().context("cannot load the pod's service account")
        }
        None => bail!("no cluster to talk to: {}; set KUBECONFIG or pass --kubeconfig", files.why_no_context()),
    }
}

/// The API server's own message, or the root cause. kube's `Display` repeats itself and dumps the whole `Status`.
pub(crate) fn describe(error: &kube::Error) -> String {
    let mut cause: &dyn std::error::Error = error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    match error {
        kube::Error::Api(status) => status.message.trim().to_owned(),
        kube::Error::Service(_) | kube::Error::HyperError(_) | kube::Error::ReadEvents(_) => {
            format!("cannot reach the API server: {cause}")
        }
        _ => error.to_string(),
    }
}

//! Finds the cluster the way kubectl does.

mod credentials;
mod kubeconfig;
mod oidc;
mod proxy;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use kube::{Client, Config};

use self::kubeconfig::Kubeconfigs;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct ClusterArgs {
    /// The kubeconfig file [default: $KUBECONFIG, then ~/.kube/config, then the pod's account]
    #[arg(long, value_name = "FILE")]
    pub(crate) kubeconfig: Option<PathBuf>,

    /// The kubeconfig context [default: the current one]
    #[arg(long, value_name = "NAME")]
    pub(crate) context: Option<String>,
}

impl ClusterArgs {
    /// A client for the chosen cluster. Nothing is sent yet.
    pub(crate) async fn client(&self) -> Result<Client> {
        let mut config = self.config().await?;
        config.connect_timeout = Some(CONNECT_TIMEOUT);
        // kube would retry a 503 for minutes in silence. Callers report the error, and retry where that helps.
        config.default_retry = false;
        let user = config.auth_info.clone();
        Client::try_from(config)
            .map_err(|error| anyhow!("cannot use the cluster's credentials: {}", credentials::explain(&error, &user)))
    }

    async fn config(&self) -> Result<Config> {
        let files = Kubeconfigs::read(self.kubeconfig.as_deref()).context("cannot load the kubeconfig")?;
        match self.context.as_deref().or(files.current_context()) {
            Some(context) => files.config(context).await.context("cannot load the kubeconfig"),
            // A kubeconfig that was asked for and is of no use must not lead to some other cluster.
            None if !self.names_a_kubeconfig() && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() => {
                Config::incluster().context("cannot load the pod's service account")
            }
            None => bail!("no cluster to talk to: {}; set KUBECONFIG or pass --kubeconfig", files.why_no_context()),
        }
    }

    fn names_a_kubeconfig(&self) -> bool {
        self.kubeconfig.is_some()
            || self.context.is_some()
            || std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty())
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

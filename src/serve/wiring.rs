//! Starts the background tasks that the flags ask for.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use kube::{Api, Client};
use prometheus_client::registry::Registry;
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};

use super::ServeArgs;
use super::policies::{Policies, PolicyFiles, PolicySource};
use crate::cluster::ca_secret::CaSecret;
use crate::cluster::children::ChildReader;
use crate::cluster::freshness::CrdChecker;
use crate::cluster::registration::local::{Address, Registration};
use crate::cluster::registration::{DesiredConfig, ObservedConfig, Reconciler};
use crate::cluster::{self, backfill, crds, probe};
use crate::files;
use crate::readiness::Health;
use crate::review::Engine;
use crate::tls::{Acceptor, development, mounted};
use crate::webhook::admission::Lookups;

const POLICIES: &str = "the list of policies";

pub(super) struct Wiring<'a> {
    pub(super) args: &'a ServeArgs,
    pub(super) client: Option<Client>,
    pub(super) registry: Registry,
    pub(super) health: Health,
    /// None of them ever ends, but by a panic.
    pub(super) tasks: JoinSet<()>,
    desired: DesiredConfig,
    observed: watch::Sender<ObservedConfig>,
}

impl<'a> Wiring<'a> {
    pub(super) fn new(args: &'a ServeArgs, client: Option<Client>) -> Self {
        let mut registry = Registry::default();
        let health = Health::new(&mut registry);
        let (desired, observed) = Default::default();
        Self { args, client, registry, health, tasks: JoinSet::new(), desired, observed }
    }

    pub(super) fn feed_policies_and_schemas(&mut self, engine: &Arc<Engine>) -> Result<()> {
        let judge = &self.args.judge;
        let policies = Policies::new(Arc::clone(engine), self.args.settings());
        if !judge.policy.is_empty() {
            let files = PolicyFiles::load(judge.policy.clone(), Arc::clone(&policies))?;
            self.tasks.spawn(files.follow(self.health.task("policy-files")));
        }
        engine.crds.extend(files::read_crds(&judge.crd)?);

        let Some(client) = self.client.clone() else {
            let which = if judge.crd.is_empty() { "no --cluster or --crd" } else { "for kinds that --crd lacks" };
            tracing::info!("{which}: assuming that a status can hold any repair");
            return Ok(());
        };
        let (health, apply) = (self.health.clone(), move |found| policies.set(PolicySource::Cluster, found));
        self.tasks.spawn(cluster::policies::follow(
            client.clone(),
            Arc::clone(&engine.rules),
            apply,
            health.hold(POLICIES),
            health.clone(),
        ));
        let (listed, task) = (health.hold("the list of CRDs"), health.task("watch-crds"));
        let selection = self.args.selection.clone();
        let follow = crds::follow(client, Arc::clone(engine), selection, self.desired.clone(), listed, task);
        self.tasks.spawn(async move {
            // Unknown kinds pass unjudged, so nothing is judged before the policies that may exempt it are known.
            health.released(POLICIES).await;
            follow.await;
        });
        Ok(())
    }

    pub(super) fn start_lookups(&mut self, engine: &Arc<Engine>) -> Option<Lookups> {
        let client = self.client.clone()?;
        let children = Arc::new(ChildReader::new(client.clone(), &self.args.children));
        if !self.args.backfill.is_empty() {
            let (names, health) = (self.args.backfill.clone(), self.health.clone());
            self.tasks.spawn(backfill::run(
                names,
                client.clone(),
                Arc::clone(engine),
                Arc::clone(&children),
                health,
                &mut self.registry,
            ));
        }
        Some(Lookups { children, crds: CrdChecker::new(client) })
    }

    pub(super) fn provide_certificates(&mut self) -> Result<Arc<Acceptor>> {
        let (tls, register) = (&self.args.tls, &self.args.registration.register);
        let acceptor = Acceptor::new(tls.client_name.clone(), &mut self.registry)?;
        if let Some(path) = &tls.client_ca {
            let authorities = mounted::client_authorities(path.clone(), Arc::clone(&acceptor))?;
            self.tasks.spawn(authorities.follow(self.health.task("client-ca")));
        }
        if let (Some(certificate), Some(key)) = (&tls.tls_cert, &tls.tls_key) {
            let identity = mounted::identity(certificate.clone(), key.clone(), Arc::clone(&acceptor))?;
            self.tasks.spawn(identity.follow(self.health.task("certificate")));
            if let Some(path) = tls.tls_ca.as_ref().or(register.as_ref().map(|_| certificate)) {
                let desired = self.desired.clone();
                let authorities = mounted::authorities(path.clone(), move |bundle| {
                    desired.set_anchors(bundle);
                    Ok(())
                })?;
                self.tasks.spawn(authorities.follow(self.health.task("ca-file")));
            }
        } else if let (Some(name), Some(client)) = (&tls.ca_secret, &self.client) {
            let secret = CaSecret {
                api: Api::default_namespaced(client.clone()),
                name: name.clone(),
                leaf_names: tls.tls_name.clone(),
                lifetimes: tls.lifetimes(),
                acceptor: Arc::clone(&acceptor),
                desired: self.desired.clone(),
            };
            let certified = self.health.hold("a certificate that the API server trusts");
            self.tasks.spawn(secret.run(self.observed.subscribe(), certified, self.health.clone()));
        } else {
            self.provide_development_certificate(&acceptor)?;
        }
        Ok(acceptor)
    }

    fn provide_development_certificate(&self, acceptor: &Acceptor) -> Result<()> {
        let register = self.args.registration.register.as_ref();
        let names = ["localhost", "127.0.0.1", "::1"].into_iter().chain(register.map(Address::name));
        let names: Vec<_> = names.map(str::to_owned).chain(self.args.tls.tls_name.iter().cloned()).collect();
        let authority = development::authority(Timestamp::now())?;
        acceptor.present(authority.issue(&names, Timestamp::now(), development::LEAF_LIFETIME)?);
        if register.is_some() {
            self.desired.set_anchors([authority.anchor].into());
        }
        Ok(())
    }

    /// Returns the configurations that must be removed on exit, with the task that keeps them.
    pub(super) async fn register(&mut self, port: u16) -> Result<Option<(Registration, AbortHandle)>> {
        let flags = &self.args.registration;
        let (Some(client), Some(name)) = (self.client.clone(), flags.configuration().map(str::to_owned)) else {
            return Ok(None);
        };
        let local = flags.register.as_ref();
        let local =
            local.map(|address| Registration { client: client.clone(), name: name.clone(), url: address.url(port) });
        let (desired, health) = (self.desired.clone(), self.health.clone());
        let mut registered = None;
        if let Some(local) = &local {
            local.create(&desired.anchors()).await?;
            registered = Some(health.hold("the webhook configurations' rules"));
            desired.start_serving();
        } else {
            let (interval, registry) = (flags.probe_interval, &mut self.registry);
            self.tasks.spawn(probe::repeat(
                client.clone(),
                name.clone(),
                interval,
                desired.clone(),
                health.clone(),
                registry,
            ));
        }
        let revision = local.as_ref().map(|local| local.url.clone()).or(flags.revision.clone());
        let reconciler =
            Reconciler::new(client.clone(), name.clone(), revision, self.args.tls.lifetimes().leaf, &mut self.registry);
        let keeping = self.tasks.spawn(reconciler.run(
            desired,
            self.observed.subscribe(),
            registered,
            health.task("registration"),
        ));
        self.tasks.spawn(ObservedConfig::follow(client, name, self.observed.clone(), health));
        Ok(local.map(|local| (local, keeping)))
    }
}

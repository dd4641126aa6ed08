//! Runs a controller that wakes itself for three seconds, on the Widget that is named, and prints what it did.
//! `scripts/demo` runs it with and without the guard.

mod controller;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use kube::api::{ApiResource, GroupVersionKind};
use kube::{Api, Client};

const RUN_TIME: Duration = Duration::from_secs(3);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let name = std::env::args().nth(1).context("usage: restamping_controller WIDGET-NAME")?;
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("demo.example.test", "v1", "Widget"));
    let api = Api::default_namespaced_with(Client::try_default().await?, &resource);
    let counts = Arc::new(controller::Counts::default());

    let _timed_out = tokio::time::timeout(RUN_TIME, controller::run(api, resource, &name, Arc::clone(&counts))).await;
    let (reconciles, stored_writes) = counts.get();
    println!("in {RUN_TIME:?}: reconciles={reconciles} stored_writes={stored_writes}");
    Ok(())
}

//! The rules, behind a real API server.

mod api_server;
mod churn;
mod custom_rule;
mod deprecation;
mod differential;
mod habits;
mod headline;
mod invariants;
mod liqo;
mod projects;
mod reinvocation;
mod tekton;
pub mod upstream;
pub mod writer;

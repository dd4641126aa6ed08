//! `audit`, `report`, the CI gate and monitoring.

mod audit;
mod controllers;
mod fixtures;
mod gate;
mod monitoring;
mod replicas;
mod report;
mod three_controllers;
mod waits;
mod watch;

//! The commands that need no cluster, through the real binary.

#![cfg(feature = "cli")]

mod check;
mod exempt;
mod files;
mod help;
mod output;
mod recordings;
mod schemas;
mod sending;
mod support;
mod waits;

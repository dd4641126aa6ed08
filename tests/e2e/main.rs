//! Tests against a real etcd and kube-apiserver. Run them with `scripts/e2e`.

mod frameworks;
mod inspect;
mod install;
mod rules;
mod support;

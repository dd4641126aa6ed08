//! Tests against a real etcd and kube-apiserver. Run them with `scripts/e2e`.

mod inspect;
mod install;
mod rules;
mod support;

//! Small controllers on the frameworks that operators are written with, behind the guard.
//!
//! Each publishes a Note's text as a config map, which fails for as long as the namespace that the Note names is
//! missing. With `--return-early` it then raises `status.observedGeneration` without reassessing `Ready`.

mod early_return;
mod gate;
mod healthy;
mod operator;

pub use operator::GO_PROGRAMS;

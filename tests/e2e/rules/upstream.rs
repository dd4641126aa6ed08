//! Other projects' CRDs. They are theirs to ship, so they are read from a folder and not committed.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

pub struct Upstream(pub PathBuf);

impl Upstream {
    pub fn from_env() -> Self {
        let folder = std::env::var_os("STATUS_GUARD_CRDS");
        Self(folder.expect("STATUS_GUARD_CRDS must name a folder of CRDs; see CONTRIBUTING.md").into())
    }

    pub fn crd(&self, file: &str) -> Value {
        let path = self.0.join(file);
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let documents: Vec<Value> = serde_saphyr::from_multiple(&text).unwrap();
        documents.into_iter().find(Value::is_object).unwrap()
    }
}

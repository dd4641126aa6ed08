//! Other projects' CRDs. They are theirs to ship, so they are read from a folder and not committed.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

const VARIABLE: &str = "STATUS_GUARD_CRDS";

pub struct Upstream(pub PathBuf);

impl Upstream {
    /// `None`, after saying so, where the folder is not named.
    pub fn find() -> Option<Self> {
        let folder = std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty());
        if folder.is_none() {
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            // Written directly, since the test runner hides what a passing test prints.
            let line = format!("SKIPPED {test}: set {VARIABLE} to a folder of CRDs; see CONTRIBUTING.md\n");
            std::io::stderr().write_all(line.as_bytes()).unwrap();
        }
        folder.map(|folder| Self(folder.into()))
    }

    pub fn crd(&self, file: &str) -> Value {
        let path = self.0.join(file);
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let documents: Vec<Value> = serde_saphyr::from_multiple(&text).unwrap();
        documents.into_iter().find(Value::is_object).unwrap()
    }
}

//! Runs the binary in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A widget at generation 2 whose `Ready` says `word` and has the stamp `stamp`. The condition is on lines 7 to 11.
pub fn widget(name: &str, word: &str, generation: u32, stamp: u32) -> String {
    format!(
        "apiVersion: example.test/v1
kind: Widget
metadata: {{name: {name}, namespace: demo, generation: 2}}
status:
  observedGeneration: {generation}
  conditions:
    - type: Ready
      status: {word}
      reason: Checked
      lastTransitionTime: 2025-03-01T10:00:00Z
      observedGeneration: {stamp}
"
    )
}

pub fn healthy(name: &str) -> String {
    widget(name, "'True'", 2, 2)
}

pub fn stale(name: &str) -> String {
    widget(name, "'True'", 2, 1)
}

pub fn legacy(name: &str) -> String {
    widget(name, "Established", 2, 2)
}

pub fn to_json(yaml: &str) -> Value {
    serde_saphyr::from_str(yaml).unwrap()
}

pub fn policy(spec: &str) -> String {
    format!("apiVersion: status-guard.dev/v1alpha1\nkind: StatusPolicy\nmetadata: {{name: test}}\nspec:\n  {spec}\n")
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// `line` holds the arguments, separated by spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_status-guard"));
        command.args(line.split(' ')).current_dir(&self.0).env_clear().env("KUBECONFIG", self.path("no-cluster"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line), "")
    }
}

impl Output {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        // The command may exit without reading.
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The given keys of each finding, joined by spaces.
    pub fn findings(&self, keys: &[&str]) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let brief = |finding: &Value| keys.iter().map(|key| text(&finding[key])).collect::<Vec<_>>().join(" ");
        self.json()["findings"].as_array().unwrap().iter().map(brief).collect()
    }

    #[track_caller]
    pub fn assert_error(&self, text: &str) {
        assert!(self.code == 2 && self.stderr.contains(text), "expected exit code 2 and {text:?}: {self:?}");
    }
}

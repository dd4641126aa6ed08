//! Runs programs to their end.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tokio::io::AsyncWriteExt;

static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("STATUS_GUARD_TOOLS").map_or_else(
        || {
            let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/tools");
            let found = Command::new(script).stderr(Stdio::inherit()).output().unwrap();
            assert!(found.status.success(), "scripts/tools failed");
            PathBuf::from(String::from_utf8(found.stdout).unwrap().trim())
        },
        PathBuf::from,
    )
});

/// A command for one of the programs of `scripts/tools`.
pub fn tool(name: &str) -> Command {
    Command::new(TOOLS.join(name))
}

#[derive(Debug)]
#[must_use = "check that the command did what it should"]
pub struct Output {
    pub command: String,
    /// The exit code; none after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// Asserts success, and returns standard output.
    #[track_caller]
    pub fn success(&self) -> &str {
        assert!(self.succeeded(), "{} failed:\n{}{}", self.command, self.stdout, self.stderr);
        &self.stdout
    }

    /// Asserts failure, and returns standard error.
    #[track_caller]
    pub fn failure(&self) -> &str {
        assert!(!self.succeeded(), "{} should have failed:\n{}{}", self.command, self.stdout, self.stderr);
        &self.stderr
    }

    /// Asserts success, and parses standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.success()).unwrap()
    }

    /// For use with `eventually`.
    pub fn into_result(self) -> Result<Self, Self> {
        if self.succeeded() { Ok(self) } else { Err(self) }
    }
}

/// Runs `command` with `input` on its standard input.
pub async fn run(command: Command, input: &str) -> Output {
    let description = format!("{command:?}");
    let mut child = tokio::process::Command::from(command)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {description}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    // A program may exit without reading its input; its exit code tells the story.
    let feed = async move { stdin.write_all(input.as_bytes()).await.ok() };
    let (_, output) = tokio::join!(feed, child.wait_with_output());
    let output = output.unwrap();
    Output {
        command: description,
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

//! Programs that run in the background of a test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::command::Output;
use super::wait::eventually;

/// A running program. Dropping it kills it, and shows the end of its log if the test is failing.
pub struct Process {
    name: String,
    child: Child,
    streams: TempDir,
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let name = Path::new(command.get_program()).file_name().unwrap().to_string_lossy().into_owned();
        let streams = TempDir::new().unwrap();
        let stream = |name| File::create(streams.path().join(name)).unwrap();
        let child = command.stdin(Stdio::null()).stdout(stream("stdout")).stderr(stream("stderr")).spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Self { name, child, streams }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log_folder(&self) -> &Path {
        self.streams.path()
    }

    pub fn stdout(&self) -> String {
        self.read("stdout")
    }

    pub fn stderr(&self) -> String {
        self.read("stderr")
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Waits for the program to exit.
    pub async fn exited(&mut self) -> Output {
        let what = format!("{} exits", self.name);
        let status = eventually(&what, async || self.child.try_wait().unwrap().ok_or("still running")).await;
        Output { command: self.name.clone(), code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    fn read(&self, stream: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.streams.path().join(stream)).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.stderr();
            let lines: Vec<_> = log.lines().collect();
            let shown = if self.name == "status-guard" { 40 } else { 5 };
            eprintln!("--- the end of {}'s log\n{}", self.name, lines[lines.len().saturating_sub(shown)..].join("\n"));
        }
    }
}

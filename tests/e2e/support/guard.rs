//! The real binary, serving.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::command::Output;
use super::process::Process;
use super::wait::eventually;

/// The build under test. `STATUS_GUARD_BINARY` names another, such as a release build to measure.
pub fn binary() -> PathBuf {
    std::env::var_os("STATUS_GUARD_BINARY")
        .map_or_else(|| env!("CARGO_BIN_EXE_status-guard").into(), |path| std::path::absolute(path).unwrap())
}

/// A command for the binary, which reaches no cluster until it is given one.
pub fn status_guard(arguments: &[&str]) -> Command {
    let mut command = Command::new(binary());
    command.args(arguments).env("KUBECONFIG", "/dev/null");
    command
}

/// A running `status-guard serve`, killed when dropped.
pub struct Guard {
    pub process: Process,
    pub address: SocketAddr,
    pub metrics_address: SocketAddr,
    folder: TempDir,
}

impl Guard {
    /// `serve` on free ports, with more flags.
    pub fn command(flags: &[&str]) -> Command {
        let mut command = status_guard(&["serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]);
        command.args(flags);
        command
    }

    /// Starts a guard with no cluster, and waits for its ready line.
    pub async fn start(flags: &[&str]) -> Self {
        Self::spawn(Self::command(flags)).await.ready().await
    }

    /// Runs `command` in an empty folder, and waits only until it listens.
    pub async fn spawn(mut command: Command) -> Self {
        let folder = TempDir::new().unwrap();
        if command.get_current_dir().is_none() {
            command.current_dir(&folder);
        }
        let mut process = Process::spawn(command);
        let listening = eventually("the guard listens", async || {
            assert!(process.is_running(), "the guard exited");
            parse_logs(&process.stderr()).into_iter().find(|line| line["message"] == "listening").ok_or("not yet")
        })
        .await;
        let address = |field: &str| listening[field].as_str().unwrap().parse().unwrap();
        Self { process, address: address("webhook"), metrics_address: address("metrics"), folder }
    }

    /// Waits for the ready line.
    pub async fn ready(mut self) -> Self {
        let line = format!(
            "status-guard is ready: webhook https://{}, metrics http://{}\n",
            self.address, self.metrics_address
        );
        eventually("the guard prints its ready line", async || {
            assert!(self.process.is_running(), "the guard exited");
            (self.process.stdout() + &self.process.stderr()).contains(&line).then_some(()).ok_or("not yet")
        })
        .await;
        self
    }

    /// The working folder, where the development certificates are.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The log so far. Each line's fields are at its top level.
    pub fn logs(&self) -> Vec<Value> {
        parse_logs(&self.process.stderr())
    }

    /// Waits for a log line that contains `text`.
    pub async fn logged(&self, text: &str) -> Value {
        eventually(&format!("the guard logs {text:?}"), async || {
            self.logs().into_iter().find(|line| line.to_string().contains(text)).ok_or("no such line")
        })
        .await
    }

    /// The status code and body of a path on the plain HTTP port.
    pub async fn get(&self, path: &str) -> (u16, String) {
        get(self.metrics_address, path).await
    }

    pub async fn metrics(&self) -> Metrics {
        Metrics(self.get("/metrics").await.1)
    }

    /// Waits until a metric's sum is `expected`.
    pub async fn metric_reaches(&self, name: &str, labels: &[(&str, &str)], expected: u64) {
        eventually(&format!("{name}{labels:?} is {expected}"), async || {
            let sum = self.metrics().await.sum(name, labels);
            if sum == expected { Ok(()) } else { Err(sum) }
        })
        .await;
    }

    /// The most resident memory so far, in MiB. Only Linux tells.
    pub fn peak_memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim_end_matches("kB");
        Some(kibibytes.trim().parse::<u64>().unwrap().div_ceil(1024))
    }

    /// Sends SIGTERM and waits for the exit.
    pub async fn terminate(mut self) -> Output {
        self.process.signal(Signal::TERM);
        self.process.exited().await
    }
}

pub async fn get(address: SocketAddr, path: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}

fn parse_logs(stderr: &str) -> Vec<Value> {
    stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// One scrape.
#[derive(Debug)]
pub struct Metrics(pub String);

impl Metrics {
    /// The sum of the series of `name` that have all of `labels`, as a whole number; 0 if there is none.
    pub fn sum(&self, name: &str, labels: &[(&str, &str)]) -> u64 {
        let has_labels = |series: &str| {
            labels
                .iter()
                .all(|(key, value)| ['{', ','].iter().any(|c| series.contains(&format!("{c}{key}=\"{value}\""))))
        };
        let samples = self.0.lines().filter_map(|line| line.rsplit_once(' '));
        samples
            .filter(|(series, _)| series.split('{').next() == Some(name) && has_labels(series))
            .map(|(_, value)| value.trim_end_matches(".0").parse::<u64>().unwrap())
            .sum()
    }
}

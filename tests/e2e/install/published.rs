//! The files that `scripts/release` makes, used as Helm, krew and the GitHub Action use them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::node::text;
use crate::support::{Output, run, tool};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ARCHIVE: &str = "status-guard-linux-amd64.tar.gz";

fn script(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name))
}

async fn release(folder: &Path, arguments: &[&str]) -> Output {
    let mut release = script("release");
    release.args(arguments).current_dir(folder);
    run(release, "").await
}

#[tokio::test]
async fn the_tag_the_notes_and_the_chart_are_of_one_version() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert_eq!(release(folder, &["version", &format!("v{VERSION}")]).await.success().trim(), VERSION);
    assert!(release(folder, &["version", "v0.0.1"]).await.failure().contains("the tag is v0.0.1"));
    let notes = release(folder, &["notes"]).await;
    assert!(notes.success().contains("helm upgrade") && !notes.stdout.contains("\n## "), "{notes:?}");

    let digest = format!("sha256:{}", "a".repeat(64));
    release(folder, &["chart", ".", "registry.test/guard", &digest]).await.success();
    let mut helm = tool("helm");
    helm.arg("template").arg(folder.join(format!("status-guard-{VERSION}.tgz"))).env("KUBECONFIG", "/dev/null");
    assert!(run(helm, "").await.success().contains(&format!("image: \"registry.test/guard:{VERSION}@{digest}\"")));
}

#[tokio::test]
async fn krew_and_the_action_get_the_cli_and_its_checksum() {
    let releases = TempDir::new().unwrap();
    let folder = &releases.path().join(format!("v{VERSION}"));
    fs::create_dir(folder).unwrap();
    // To compress a debug build takes long, so the archive holds a script that runs it.
    let binary = releases.path().join("binary");
    fs::write(&binary, format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_status-guard"))).unwrap();
    release(folder, &["archive", ".", "linux-amd64", binary.to_str().unwrap()]).await.success();
    release(folder, &["krew", ".", "owner/repository"]).await.success();
    release(folder, &["checksums", "."]).await.success();

    let read = |file| fs::read_to_string(folder.join(file)).unwrap();
    let manifest: Value = serde_saphyr::from_str(&read("status-guard.krew.yaml")).unwrap();
    let platform = &manifest["spec"]["platforms"][0];
    assert_eq!(platform["selector"]["matchLabels"], serde_json::json!({"os": "linux", "arch": "amd64"}));
    assert_eq!(platform["uri"], format!("https://github.com/owner/repository/releases/download/v{VERSION}/{ARCHIVE}"));
    assert!(read("SHA256SUMS").contains(&format!("{}  {ARCHIVE}\n", text(&platform["sha256"]))));

    let action = async |command, arguments| {
        let mut action = script("action");
        action.env("RELEASES", format!("file://{}", releases.path().display())).env("KUBECONFIG", "/dev/null");
        action.env("COMMAND", command).env("ARGUMENTS", arguments);
        run(action, "").await
    };
    let faulty = action("check", "examples/stale-review.json\n-o github").await;
    assert!(faulty.code == Some(1) && faulty.stdout.contains("::error"), "{faulty:?}");
    action("check", "examples/stale-review.json --fail-on never").await.success();
    assert!(action("check", "'a b $(echo c).yaml'").await.failure().contains("a b $(echo c).yaml"));
    assert!(action("serve", "--help").await.failure().contains("must be wait or check"));

    fs::write(folder.join(ARCHIVE), "changed").unwrap();
    assert!(action("check", "--help").await.failure().contains("did NOT match"));
}

//! The development CA, mounted certificates and client certificates.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::reviews::stale_of_size;
use crate::support::certificates::{Authority, Pair};
use crate::support::command::run;
use crate::support::guard::Guard;
use crate::support::https::Caller;
use crate::support::mount::project;
use crate::support::wait::until;

const EXPIRY: &str = "status_guard_certificate_expiry_timestamp_seconds";
const YEAR_2100: u64 = 4_102_444_800;
const YEAR_2101: u64 = 4_133_980_800;

async fn is_served(caller: &Caller) -> bool {
    caller.post("/mutate", &stale_of_size(2000)).await.is_ok_and(|response| response.status == 200)
}

async fn start_in(folder: &Path) -> Guard {
    let mut command = Guard::command(&[]);
    command.current_dir(folder);
    Guard::spawn(command).await.ready().await
}

fn mount(volume: &TempDir, certificate: &Pair, key: &Pair) {
    project(volume.path(), &[("tls.crt", &certificate.certificate), ("tls.key", &key.key)]);
}

fn serve_mounted(volume: &TempDir, flags: &[&str]) -> Command {
    let mut command = Guard::command(&["--tls-cert=tls.crt", "--tls-key=tls.key"]);
    command.args(flags).current_dir(volume);
    command
}

#[tokio::test]
async fn guards_in_one_folder_share_a_development_ca() {
    let folder = TempDir::new().unwrap();
    let (first, second) = tokio::join!(start_in(folder.path()), start_in(folder.path()));
    let bundle = fs::read(folder.path().join("certs/ca.crt")).unwrap();
    for guard in [first, second, start_in(folder.path()).await] {
        for name in ["localhost", "127.0.0.1"] {
            assert!(is_served(&Caller::new(guard.address, name, &bundle, None)).await);
        }
    }
    let key = fs::metadata(folder.path().join("certs/status-guard-ca.pem")).unwrap();
    assert_eq!(key.permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn someone_elses_ca_file_is_not_overwritten() {
    for content in [Authority::new("theirs").pem(), "not PEM, but theirs".to_owned()] {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("certs")).unwrap();
        fs::write(folder.path().join("certs/ca.crt"), &content).unwrap();
        start_in(folder.path()).await.logged("certs/ca.crt is not ours").await;
        assert_eq!(fs::read_to_string(folder.path().join("certs/ca.crt")).unwrap(), content);
    }
}

#[tokio::test]
async fn a_mounted_pair_is_reloaded_and_a_bad_one_leaves_it_serving() {
    let (old, new, volume) = (Authority::new("old"), Authority::new("new"), TempDir::new().unwrap());
    let (first, second) = (old.issue_until("guard.test", 2100), new.issue_until("guard.test", 2101));
    mount(&volume, &first, &first);
    let guard = Guard::spawn(serve_mounted(&volume, &[])).await.ready().await;
    let trusting = |authority: &Authority| Caller::new(guard.address, "guard.test", authority.pem().as_bytes(), None);
    assert_eq!(guard.metrics().await.sum(EXPIRY, &[]), YEAR_2100);
    assert!(!volume.path().join("certs").exists());

    let expired = new.issue_until("guard.test", 2001);
    let empty = Pair { certificate: String::new(), key: String::new() };
    for (certificate, key, cause) in [
        (&second, &first, "the key does not belong to the certificate"),
        (&expired, &expired, "the certificate expired at 2001"),
        (&empty, &second, "there is no PEM certificate"),
    ] {
        mount(&volume, certificate, key);
        guard.logged(cause).await;
        assert!(is_served(&trusting(&old)).await);
        assert_eq!(guard.metrics().await.sum("status_guard_task_failing", &[("task", "certificate")]), 1);
    }

    mount(&volume, &second, &second);
    guard.metric_reaches(EXPIRY, &[], YEAR_2101).await;
    assert!(is_served(&trusting(&new)).await && !is_served(&trusting(&old)).await);
    guard.metric_reaches("status_guard_task_failing", &[], 0).await;
}

#[tokio::test]
async fn a_bad_pair_at_the_start_is_an_error() {
    let (authority, volume) = (Authority::new("ca"), TempDir::new().unwrap());
    assert!(run(serve_mounted(&volume, &[]), "").await.failure().contains("cannot read tls.crt: No such file"));
    mount(&volume, &authority.issue("a.test"), &authority.issue("b.test"));
    let output = run(serve_mounted(&volume, &[]), "").await;
    assert_eq!(output.code, Some(2));
    assert!(output.stderr.contains("cannot use tls.crt with tls.key: the key does not belong"), "{output:?}");
}

#[tokio::test]
async fn only_named_clients_of_the_current_client_ca_get_in() {
    let [server, clients, successor] = ["server", "clients", "successor"].map(Authority::new);
    let (volume, pair) = (TempDir::new().unwrap(), server.issue("guard.test"));
    let mount_with = |clients: &Authority| {
        project(
            volume.path(),
            &[("tls.crt", &pair.certificate), ("tls.key", &pair.key), ("clients.crt", &clients.pem())],
        );
    };
    mount_with(&clients);
    let guard = Guard::spawn(serve_mounted(&volume, &["--client-ca=clients.crt", "--client-name=apiserver"])).await;
    let gets_in = async |identity: Option<Pair>| {
        is_served(&Caller::new(guard.address, "guard.test", server.pem().as_bytes(), identity.as_ref())).await
    };
    assert!(gets_in(Some(clients.issue("apiserver"))).await);
    for stranger in [None, Some(clients.issue("kubelet")), Some(successor.issue("apiserver"))] {
        assert!(!gets_in(stranger).await);
    }

    mount_with(&successor);
    until("the new CA's client gets in", async || gets_in(Some(successor.issue("apiserver"))).await).await;
    assert!(!gets_in(Some(clients.issue("apiserver"))).await);
}

//! From the previous release, running its own chart and binary, by the command in the changelog.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::node::{entries, text};
use super::release::{CHART, MUTATING, NAME, Release, VALIDATING};
use super::widgets::{Traffic, Widget};
use crate::support::{ControlPlane, Guard, documented, eventually, open_crd, run, until};

const POLICY: &str = "statuspolicy/widgets";
const REPORT: &str = "statusreport/gizmo.example.test";
const CA_SECRET: &str = "secret/status-guard-ca";

#[tokio::test(flavor = "multi_thread")]
async fn with_helm_4() {
    keeps_policies_reports_and_the_ca("helm").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_helm_3() {
    keeps_policies_reports_and_the_ca("helm3").await;
}

async fn keeps_policies_reports_and_the_ca(helm: &'static str) {
    let plane = ControlPlane::start().await;
    // A StatusPolicy enforces widgets, and a policy in the values enforces gadgets. Gizmos are only reported.
    let widget = Widget::create(&plane).await;
    let gadget = Widget::of(&plane, &open_crd("example.test", "Gadget")).await;
    let gizmo = Widget::of(&plane, &open_crd("example.test", "Gizmo")).await;
    let mut release = start_previous_release(plane, helm).await;
    widget.becomes_guarded(true).await;
    gadget.becomes_guarded(true).await;
    gizmo.write(legacy("Up")).await.unwrap();
    let report = report_with_count(&release, 1).await;
    let (policy, secret, bundle) = (release.get(POLICY).await, release.get(CA_SECRET).await, release.bundle().await);

    let traffic = Traffic::start(&widget).await;
    let old_image = image(&release).await;
    let command = documented("../CHANGELOG.md", "sh", "helm upgrade");
    // No Deployment controller runs here, so `--wait` would never end.
    let arguments: Vec<_> = command.split_whitespace().skip(1).filter(|word| *word != "--wait").collect();
    release.helm(&arguments).await.success();
    assert_ne!(image(&release).await, old_image, "a node would go on running the old image");
    traffic.flows().await;
    release.roll().await;
    traffic.was_always_guarded().await;

    assert_eq!(versions(&release), [env!("CARGO_PKG_VERSION"); 2]);
    release.is_healthy().await;
    release.run_test_pod().await.success();
    has_the_webhooks_of_a_new_install(&release).await;
    widget.shows_the_headline_rules().await;
    assert!(gadget.is_guarded().await.unwrap());

    let contents = |object: &Value| json!([object["metadata"]["uid"], object["spec"], object["data"]]);
    assert_eq!(contents(&release.get(POLICY).await), contents(&policy));
    assert_eq!(contents(&release.get(CA_SECRET).await), contents(&secret));
    assert_eq!(release.bundle().await, bundle);

    // The new pods add to the old report, and the new command reads it.
    assert_eq!(release.get(REPORT).await["tally"], report["tally"]);
    gizmo.write(legacy("Linked")).await.unwrap();
    let continued = report_with_count(&release, 2).await;
    let [old, new] = [&report, &continued].map(|report| &report["tally"]["findings"][0]);
    assert_eq!([&old["rule"], &new["rule"]], ["legacy-status"; 2]);
    assert_eq!(new["firstSeen"], old["firstSeen"]);
    let read = release.plane.status_guard(&["report", "gizmo", "-o=json", "--fail-on=never"]).await.json();
    assert_eq!(read["kinds"][0]["verdict"], "would change meaning", "{read}");
}

/// The folder with the previous release's chart and binary.
pub(super) async fn previous_release() -> String {
    let script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/previous-release"));
    run(script, "").await.success().trim().to_owned()
}

async fn start_previous_release(plane: ControlPlane, helm: &'static str) -> Release {
    let folder = previous_release().await;
    let gadgets = json!({"match": {"kinds": ["Gadget"]}, "mode": "Enforce", "rules": {"duplicate-condition": "Deny"}});
    let values = json!({
        "mode": "Audit", "failurePolicy": "Fail", "reports": {"interval": "1s"}, "policies": {"gadgets": gadgets},
    });
    let mut release = Release::install_chart(plane, helm, &format!("{folder}/chart"), values).await;
    release.images.insert(image(&release).await, PathBuf::from(folder).join("status-guard"));
    let policy = "{apiVersion: status-guard.dev/v1alpha1, kind: StatusPolicy, metadata: {name: widgets}, \
        spec: {match: {kinds: [Widget]}, mode: Enforce}}";
    release.plane.apply(policy).await;
    for pod in <[_; 2]>::from(tokio::join!(release.spawn_pod(), release.spawn_pod())) {
        release.admit(pod).await;
    }
    assert!(!versions(&release).contains(&env!("CARGO_PKG_VERSION").to_owned()));
    // Helm must be able to change and remove entries in which the pods own fields.
    until("the pods have written rules for the denials of gadgets", async || {
        release.get(VALIDATING).await["webhooks"].to_string().contains("gadgets/status")
    })
    .await;
    release
}

fn legacy(condition: &str) -> Value {
    json!({"conditions": [{"type": condition, "status": "Established"}]})
}

async fn image(release: &Release) -> String {
    text(&release.pod_template().await["spec"]["containers"][0]["image"]).to_owned()
}

/// The version that each pod logged as it started.
fn versions(release: &Release) -> Vec<String> {
    let logs = release.pods.iter().flat_map(Guard::logs);
    logs.filter_map(|line| Some(line["version"].as_str()?.to_owned())).collect()
}

async fn report_with_count(release: &Release, count: u64) -> Value {
    eventually(&format!("the report counts its finding {count} times"), async || {
        let report = release.kubectl(&["get", REPORT, "-o=json"]).await.into_result().map_err(|it| it.stderr)?.json();
        if report["tally"]["findings"][0]["count"] == count { Ok(report) } else { Err(report.to_string()) }
    })
    .await
}

/// No entry, and no match condition, is left over from the old chart.
async fn has_the_webhooks_of_a_new_install(release: &Release) {
    let rendered = release.helm(&["template", NAME, CHART, "--values=-", "--show-only=templates/webhooks.yaml"]).await;
    let rendered: Vec<Value> = serde_saphyr::from_multiple(rendered.success()).unwrap();
    let outline = |configuration: &Value| {
        let outline = |entry: &Value| json!([entry["name"], entry["matchConditions"], entry["reinvocationPolicy"]]);
        entries(&configuration["webhooks"]).filter(|it| it["name"] != "probe.status-guard.dev").map(outline).collect()
    };
    let expected: Vec<Vec<_>> = rendered.iter().map(outline).collect();
    assert_eq!(expected, [outline(&release.get(MUTATING).await), outline(&release.get(VALIDATING).await)]);
}

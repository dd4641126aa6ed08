//! A `PipelineRun` whose children are read live.

use kube::Api;
use kube::api::DynamicObject;
use serde_json::{Value, json};

use super::upstream::Upstream;
use super::writer::{LATER, Method, Reply, Writer, condition};
use crate::support::{ControlPlane, Guard, until};

struct Tekton {
    plane: ControlPlane,
    pipeline_runs: Api<DynamicObject>,
    task_runs: Api<DynamicObject>,
}

struct Run {
    pipeline: Writer,
    task: Writer,
    name: &'static str,
}

fn verdict(status: &str, reason: &str) -> Value {
    let time = if status == "Unknown" { json!({}) } else { json!({"lastTransitionTime": LATER}) };
    let mut verdict = json!({"conditions": [condition("Succeeded", status, &time)]});
    verdict["conditions"][0]["reason"] = reason.into();
    if status != "Unknown" {
        verdict["completionTime"] = LATER.into();
    }
    verdict
}

impl Tekton {
    async fn start() -> Self {
        let upstream = Upstream::from_env();
        let plane = ControlPlane::start().await;
        let pipeline_runs = plane.apply_crd(&upstream.crd("tekton/pipelineruns.yaml")).await;
        let task_runs = plane.apply_crd(&upstream.crd("tekton/taskruns.yaml")).await;
        Self { plane, pipeline_runs, task_runs }
    }

    /// A pipeline with one task, both running.
    async fn running(&self, name: &'static str) -> Run {
        let pipeline = Writer::create(&self.plane, &self.pipeline_runs, name, &json!({"spec": {}})).await;
        let uid = pipeline.get().await["metadata"]["uid"].take();
        let owner = json!({"apiVersion": "tekton.dev/v1", "kind": "PipelineRun", "name": name, "uid": uid});
        let task =
            Writer::create(&self.plane, &self.task_runs, name, &json!({"metadata": {"ownerReferences": [owner]}}))
                .await;
        task.merge(&verdict("Unknown", "Running")).await.landed();
        let run = Run { pipeline, task, name };
        run.report("Unknown", "Running").await.landed();
        run
    }
}

impl Run {
    fn status(&self, status: &str, reason: &str) -> Value {
        let mut status = verdict(status, reason);
        status["childReferences"] = json!([{"apiVersion": "tekton.dev/v1", "kind": "TaskRun", "name": self.name}]);
        status
    }

    async fn report(&self, status: &str, reason: &str) -> Reply {
        self.pipeline.write(Method::Put, &self.status(status, reason)).await
    }
}

#[tokio::test]
#[ignore = "needs STATUS_GUARD_CRDS"]
async fn with_a_task_running_success_is_denied_failure_loses_its_time_and_cancellation_lands_whole() {
    let tekton = Tekton::start().await;
    let _guard = Guard::registered(&tekton.plane, &["--mode=enforce"]).await;

    let run = tekton.running("succeeding").await;
    run.report("True", "Succeeded").await.denied("premature-completion");
    run.task.merge(&verdict("True", "Succeeded")).await.landed();
    assert_eq!(run.report("True", "Succeeded").await.landed(), &run.status("True", "Succeeded"));

    let run = tekton.running("failing").await;
    let failed = run.report("False", "Failed").await;
    let mut undated = run.status("False", "Failed");
    undated.as_object_mut().unwrap().remove("completionTime");
    assert_eq!((failed.landed(), failed.warned_rules()), (&undated, vec!["premature-completion"]));
    assert_eq!(run.report("False", "Failed").await.version(), failed.version());
    run.task.merge(&verdict("False", "Failed")).await.landed();
    assert_eq!(run.pipeline.write(Method::Put, &undated).await.landed(), &run.status("False", "Failed"));

    for (name, reason) in [("cancelled", "Cancelled"), ("timed-out", "PipelineRunTimeout")] {
        let run = tekton.running(name).await;
        let reply = run.report("False", reason).await;
        assert_eq!(
            (reply.landed(), reply.warned_rules()),
            (&run.status("False", reason), vec!["premature-completion"])
        );
    }

    // kstatus does not read Succeeded, so each failed run is a hidden failure too.
    let arguments = ["audit", "pipelineruns", "--ignore=hidden-failure", "--fail-on=never", "-o=json"];
    let audit = tekton.plane.status_guard(&arguments).await.json();
    let named: Vec<_> = audit["findings"].as_array().unwrap().iter().map(|it| [&it["name"], &it["rule"]]).collect();
    assert_eq!(named, [["cancelled", "premature-completion"], ["timed-out", "premature-completion"]]);

    let run = tekton.running("orphaned").await;
    run.task.edit(&json!({"metadata": {"ownerReferences": null}})).await;
    run.report("True", "Succeeded").await.landed();
    let run = tekton.running("missing").await;
    run.task.delete().await;
    run.report("True", "Succeeded").await.landed();
}

#[tokio::test]
#[ignore = "needs STATUS_GUARD_CRDS"]
async fn a_child_that_may_not_be_read_counts_as_finished() {
    let tekton = Tekton::start().await;
    let plane = &tekton.plane;

    let guard = Guard::registered(plane, &["--mode=enforce", "--child-resource=none"]).await;
    tekton.running("not-allowed").await.report("True", "Succeeded").await.landed();
    assert_eq!(guard.metrics().await.sum("status_guard_child_lookup_failures_total", &[("reason", "not-allowed")]), 1);
    guard.terminate().await.success();

    let groups = ["apiextensions.k8s.io", "admissionregistration.k8s.io", "status-guard.dev"];
    let role = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "guard"},
        "rules": [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}],
    });
    plane.apply(&role.to_string()).await;
    plane.kubectl(&["create", "serviceaccount", "guard"]).await.success();
    plane
        .kubectl(&["create", "clusterrolebinding", "guard", "--clusterrole=guard", "--serviceaccount=default:guard"])
        .await
        .success();
    let mut command = Guard::command(&["--mode=enforce", "--register=https://127.0.0.1:0"]);
    command.env("KUBECONFIG", plane.kubeconfig_of("default", "guard").await);
    let guard = Guard::spawn(command).await.ready().await;
    guard.catch_up(plane).await;
    tekton.running("forbidden").await.report("True", "Succeeded").await.landed();
    assert_eq!(guard.metrics().await.sum("status_guard_child_lookup_failures_total", &[("reason", "forbidden")]), 1);
    guard.logged("a child counts as finished").await;
}

#[tokio::test]
#[ignore = "needs STATUS_GUARD_CRDS"]
async fn a_slow_lookup_allows_the_write_in_time() {
    let tekton = Tekton::start().await;
    let guard = Guard::registered(&tekton.plane, &["--mode=enforce"]).await;
    let run = tekton.running("slow").await;

    // Reading the child as v1beta1 needs its conversion webhook, and this one accepts the call and never answers.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let client_config = json!({"service": null, "url": format!("https://{}", silent.local_addr().unwrap())});
    let patch = json!({"spec": {"conversion": {"webhook": {"clientConfig": client_config}}}}).to_string();
    tekton.plane.kubectl(&["patch", "crd", "taskruns.tekton.dev", "--type=merge", "-p", &patch]).await.success();
    guard.catch_up(&tekton.plane).await;
    let mut status = run.status("True", "Succeeded");
    status["childReferences"][0]["apiVersion"] = "tekton.dev/v1beta1".into();

    let calls_given_up = async || tekton.plane.count("apiserver_admission_webhook_fail_open_count", &[]).await;
    let before = calls_given_up().await;
    let reply = run.pipeline.write(Method::Put, &status).await;
    assert_eq!(reply.landed(), &status);
    assert_eq!(calls_given_up().await, before, "the API server gave up on the guard");
    let metrics = guard.metrics().await;
    assert_eq!(metrics.sum("status_guard_child_lookup_failures_total", &[("reason", "timeout")]), 1);
}

#[tokio::test]
#[ignore = "needs STATUS_GUARD_CRDS"]
async fn with_backfill_every_failure_gets_its_time_when_its_children_end_even_across_a_restart() {
    let tekton = Tekton::start().await;
    let flags = ["--mode=enforce", "--backfill=pipelineruns.tekton.dev"];
    let mut guard = Guard::registered(&tekton.plane, &flags).await;

    for (name, reason, restarts) in [("missing", "CouldntGetTask", false), ("cancelled", "Cancelled", true)] {
        let run = tekton.running(name).await;
        assert_eq!(run.report("False", reason).await.landed().get("completionTime"), None);
        if restarts {
            guard.terminate().await.success();
            guard = Guard::registered(&tekton.plane, &flags).await;
        }
        assert_eq!(run.pipeline.get().await["status"].get("completionTime"), None);
        run.task.merge(&verdict("True", "Succeeded")).await.landed();
        until("the run has its time", async || run.pipeline.get().await["status"] == run.status("False", reason)).await;
    }
}

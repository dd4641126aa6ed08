apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: tekton}
spec:
  match: {groups: [tekton.dev, "*.tekton.dev"]}
  rules:
    # Tekton uses Knative's library, which gives unchanged conditions their old times back.
    unconfirmed-condition: Ignore
  conditions:
    # The time moves with any field; a PipelineRun's message counts its tasks.
    transitionOn: [status, reason, message, severity]
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: tekton-pipeline-run}
spec:
  match: {groups: [tekton.dev], kinds: [PipelineRun]}
  rules:
    # Tekton sets the time once. If that one was withheld, the next write after the children finish must get it.
    completion-time-missing: Repair
  completion:
    # Unknown is running; True or False is done.
    condition: Succeeded
    # What pruners and dashboards take for the end of the run.
    time: status.completionTime
    # Tekton itself waits only before Failed. Cancellation, timeouts and errors such as CreateRunFailed end the run at
    # once, with children still running.
    waitOn: [Failed, "*"]
    # References carry no status, so the children are read.
    childReferences: "status.childReferences[]"
    # Older v1beta1 runs embed their children instead.
    embeddedChildren: "status.taskRuns.*.status"
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: tekton-task-run}
spec:
  match: {groups: [tekton.dev], kinds: [TaskRun, CustomRun]}
  rules:
    # A pod that cannot be configured fails its TaskRun before it is complete, with no time.
    completion-time-missing: Ignore
  completion:
    # Unknown is running; True or False is done.
    condition: Succeeded
    # What pruners and dashboards take for the end of the run.
    time: status.completionTime
    # A retry archives the failed attempt here, and returns to Unknown.
    retries: status.retriesStatus

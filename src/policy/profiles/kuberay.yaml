apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: kuberay}
spec:
  match: {groups: [ray.io]}
  rules:
    # A RayCluster's conditions are computed afresh in the pass that raises observedGeneration.
    unconfirmed-condition: Ignore
    # A RayService sets Suspending and RollbackInProgress only while it does those things.
    lagging-condition: Ignore
  conditions:
    # A resumed RayService times its start from Ready's new reason, so --strict must not keep the old time.
    transitionOn: [status, reason]

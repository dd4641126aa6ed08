apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: istio}
spec:
  match: {groups: ["*.istio.io"]}
  rules:
    # One queue writes for several controllers, and raises the generation whichever of them had work. A denial would
    # lose that controller's news for the sake of another's condition.
    stale-condition: Warn
    # For the same reason, the other controllers' conditions lag, or are resent unchanged.
    lagging-condition: Ignore
    unconfirmed-condition: Ignore
  # lastProbeTime orders health reports, so it is not listed as volatile.

apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: liqo}
spec:
  match: {groups: ["*.liqo.io"]}
  rules:
    # Liqo reads its own words back, so they are never rewritten in place.
    legacy-status: Warn
    # Conditions have no stamps, and keep their times while nothing changes.
    unconfirmed-condition: Ignore
  conditions:
    # Liqo moves the time on a new message too.
    transitionOn: [status, reason, message]
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: liqo-0.10-foreign-cluster}
spec:
  match: {groups: [discovery.liqo.io], kinds: [ForeignCluster]}
  rules:
    # The repair is the projection below.
    legacy-status: Repair
  conditions:
    # Where Liqo 0.10 keeps its conditions.
    lists: [{path: status.peeringConditions}]
    # Where kubectl wait looks. The CRD needs `status-guard publish` to hold it.
    projectTo: status.conditions
    statuses:
      # Liqo counts a network that is managed elsewhere as working.
      trueWhen: [External]
      # Authentication without a token was refused.
      falseWhen: [EmptyDenied]
      # A peering that is being torn down has neither failed nor holds.
      unknownWhen: [Disconnecting]
    # A one-way peering leaves this at None for good.
    optional: [IncomingPeering]
    # Liqo adds its conditions one at a time, and these come last.
    required: [{type: AuthenticationStatus}, {type: NetworkStatus}]
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: liqo-1-foreign-cluster}
spec:
  match: {groups: [core.liqo.io], kinds: [ForeignCluster]}
  rules:
    # The repair is the projection below.
    legacy-status: Repair
  conditions:
    # Liqo 1.x has a list for the cluster, and one for each module.
    lists:
      - path: status.conditions
      - path: status.modules.networking.conditions
      - path: status.modules.authentication.conditions
      - path: status.modules.offloading.conditions
    # Liqo's own list is where kubectl wait looks, so only Ready is added. The CRD needs `status-guard publish` for it.
    projectTo: status.conditions
    # None means that the API server is not checked, which Liqo accepts.
    optional: [APIServerStatus]
    # A peering may use any of the modules. The API server's check reports last, from a task of its own.
    required:
      - {type: APIServerStatus, when: status.apiServerUrl}
      - {type: NetworkConnectionStatus, when: status.modules.networking.enabled}
      - {type: OffloadingNodeStatus, when: status.modules.offloading.enabled}
---
apiVersion: status-guard.dev/v1alpha1
kind: StatusPolicy
metadata: {name: liqo-own-words}
spec:
  match: {groups: ["*.liqo.io"], kinds: [ResourceSlice, VirtualNode]}
  rules:
    # Accepted, Running and the like are these kinds' API, and their CRDs refuse True.
    legacy-status: Ignore

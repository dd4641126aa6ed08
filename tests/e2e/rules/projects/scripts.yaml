# How each project's controller writes status, as read from its source. player.rs explains the fields.
crd: argo-rollouts/rollouts.yaml
spec: {replicas: 1}
edit: "{replicas: $N}"
write: Merge
generation: String
timeMovesOn: [status]
updateTime: lastUpdateTime
steps:
  - {stage: create, set: [Progressing True NewReplicaSetCreated, Available False AvailableReason]}
  - {stage: ready, set: [Progressing True NewReplicaSetAvailable, Available True AvailableReason, Healthy True RolloutHealthy]}
  # The generation rises over identical conditions.
  - {stage: edit}
  - {stage: fail, set: [Progressing False ProgressDeadlineExceeded, Healthy False RolloutHealthy, InvalidSpec True InvalidSpec]}
  - {stage: recover, set: [-InvalidSpec, Progressing True NewReplicaSetAvailable, Healthy True RolloutHealthy]}
  - {stage: delete}
---
crd: cert-manager/certificates.yaml
spec: {secretName: tls, issuerRef: {name: ca}}
edit: "{commonName: host-$N}"
write: Put
stamps: true
timeMovesOn: [status]
steps:
  # Three controllers each stamp only their own condition.
  - {stage: create, set: [Issuing True DoesNotExist]}
  - {set: [Ready False DoesNotExist]}
  - {stage: ready, set: [-Issuing]}
  - {set: [Ready True Ready]}
  - {stage: edit, set: [Issuing True RequestChanged]}
  - {set: [-Issuing]}
  - {set: [Ready True Ready]}
  - {stage: fail, set: [Issuing True RequestChanged]}
  - {set: [Issuing False Failed the issuer refused, Ready False RequestChanged], status: {lastFailureTime: $NOW}}
  - {stage: recover, set: [Issuing True RequestChanged]}
  - {set: [-Issuing, Ready True Ready], status: {lastFailureTime: null}}
  - {stage: delete, set: [Ready False DoesNotExist]}
---
crd: cluster-api/machines.yaml
spec: {clusterName: c, bootstrap: {dataSecretName: s}, infrastructureRef: {apiGroup: infra.example.test, kind: Box, name: b}}
edit: "{minReadySeconds: $N}"
write: Merge
twoPatches: true
generation: Integer
stamps: true
timeMovesOn: [status]
steps:
  - stage: create
    status: {deprecated: {v1beta1: {}}}
    set: [Ready Unknown ReadyUnknown, Available False NotReady, Deleting False NotDeleting]
    lists: {/deprecated/v1beta1/conditions: [Ready False WaitingForInfrastructure]}
  - stage: ready
    set: [Ready True Ready, Available True Available]
    lists: {/deprecated/v1beta1/conditions: [Ready True Ready]}
  # The health check's own condition, which lags from here on.
  - {set: [HealthCheckSucceeded True HealthCheckSucceeded], keepsGeneration: true}
  - {stage: edit, set: [Ready True Ready, Available True Available, Deleting False NotDeleting]}
  - stage: fail
    keepsGeneration: true
    set: [Ready False NotReady the node is down, Available False NotReady, Deleting False NotDeleting]
    lists: {/deprecated/v1beta1/conditions: [Ready False NodeNotFound]}
  - stage: recover
    set: [Ready True Ready, Available True Available, Deleting False NotDeleting]
    lists: {/deprecated/v1beta1/conditions: [Ready True Ready]}
  - {stage: delete, set: [Deleting True DrainingNode, Ready False NotReady, Available False NotReady]}
---
crd: crossplane/providers.yaml
# A new stamp alone moves the time, though nothing transitioned.
findings: [transition-time-churn]
spec: {package: example.test/provider:v1}
edit: "{revisionHistoryLimit: $N}"
write: Put
stamps: true
timeMovesOn: [status, reason, message, observedGeneration]
steps:
  - {stage: create, set: [Installed False UnpackingPackage]}
  - {stage: ready, set: [Installed True ActivePackageRevision, Healthy True HealthyPackageRevision]}
  - {stage: edit, set: [Installed True ActivePackageRevision]}
  - {set: [Healthy True HealthyPackageRevision]}
  - {stage: fail, set: [Healthy False UnhealthyPackageRevision cannot pull]}
  - {set: [Healthy False UnhealthyPackageRevision cannot start]}
  - {stage: recover, set: [Installed True ActivePackageRevision, Healthy True HealthyPackageRevision]}
  - {stage: delete}
---
crd: external-secrets/externalsecrets.yaml
spec: {}
edit: "{refreshInterval: $Nm}"
write: Put
timeMovesOn: [status]
heartbeat: refreshTime
steps:
  - {stage: create, set: [Ready False SecretSyncedError the store is not ready]}
  - {stage: ready, set: [Ready True SecretSynced], status: {syncedResourceVersion: 1-a}}
  - {stage: edit, status: {syncedResourceVersion: 2-b}}
  - {stage: fail, set: [Ready False SecretSyncedError no such key]}
  - {stage: recover, set: [Ready True SecretSynced], status: {syncedResourceVersion: 4-c}}
  - {stage: delete, set: [Ready True SecretDeleted]}
---
crd: flux/gitrepositories.yaml
spec: {interval: 1m, url: "https://example.test/repo"}
edit: "{interval: $Nm}"
write: Merge
twoPatches: true
generation: Integer
stamps: true
timeMovesOn: [status, reason, message]
sorts: true
steps:
  - {stage: create, keepsGeneration: true, set: [Reconciling True Progressing, Ready Unknown Progressing]}
  - {stage: ready, set: [-Reconciling, Ready True Succeeded stored a1, ArtifactInStorage True Succeeded stored a1]}
  - {stage: edit, keepsGeneration: true, set: [Reconciling True Progressing, Ready Unknown Progressing]}
  - {set: [-Reconciling, Ready True Succeeded stored a1, ArtifactInStorage True Succeeded stored a1]}
  - {set: [Ready True Succeeded stored b2, ArtifactInStorage True Succeeded stored b2]}
  - {stage: fail, keepsGeneration: true, set: [FetchFailed True GitOperationFailed, Ready False GitOperationFailed]}
  # Stalling raises the generation, and ArtifactInStorage keeps its old stamp.
  - {set: [Stalled True InvalidURL, FetchFailed True InvalidURL, Ready False InvalidURL]}
  - {stage: recover, set: [-Stalled, -FetchFailed, Ready True Succeeded stored b2, ArtifactInStorage True Succeeded stored b2]}
  # Suspending raises the generation over an untouched Ready, as kustomize-controller does it.
  - {spec: {suspend: true}}
  - {stage: delete, keepsGeneration: true, set: [-ArtifactInStorage]}
---
crd: gateway-api/gateways.yaml
# Envoy Gateway restamps every condition that it writes. After the edit, the listener is behind its Gateway.
findings: [lagging-condition, transition-time-churn]
spec: {gatewayClassName: eg, listeners: [{name: http, port: 80, protocol: HTTP}]}
edit: "{listeners: [{name: http, port: 80$N, protocol: HTTP}]}"
write: Put
stamps: true
timeMovesOn: [anything]
steps:
  # Programmed stays at the CRD's default of 1970 for now.
  - {stage: create, set: [Accepted True Accepted]}
  - stage: ready
    status: {listeners: [{name: http, attachedRoutes: 0, supportedKinds: []}]}
    set: [Accepted True Accepted, Programmed True Programmed]
    lists: {/listeners/0/conditions: [Programmed True Programmed, ResolvedRefs True ResolvedRefs, Conflicted False NoConflicts]}
  - {stage: edit, set: [Accepted True Accepted, Programmed True Programmed]}
  - {stage: fail, set: [Programmed False AddressNotAssigned], lists: {/listeners/0/conditions: [Programmed False Invalid]}}
  - {stage: recover, set: [Programmed True Programmed], lists: {/listeners/0/conditions: [Programmed True Programmed]}}
  - {stage: delete, set: [Programmed False Pending]}
---
crd: gateway-api/httproutes.yaml
findings: [transition-time-churn]
spec: {}
edit: "{hostnames: [host-$N.example.test]}"
write: Put
stamps: true
timeMovesOn: [anything]
steps:
  - stage: create
    status:
      parents:
        - {controllerName: example.test/one, parentRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}}
        - {controllerName: example.test/two, parentRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}}
    lists: {/parents/0/conditions: [Accepted Unknown Pending], /parents/1/conditions: [Accepted True Accepted]}
  - {stage: ready, lists: {/parents/0/conditions: [Accepted True Accepted, ResolvedRefs True ResolvedRefs]}}
  # The second controller's parent stays at generation 1.
  - {stage: edit, lists: {/parents/0/conditions: [Accepted True Accepted, ResolvedRefs True ResolvedRefs]}}
  - {stage: fail, lists: {/parents/0/conditions: [Accepted True Accepted, ResolvedRefs False BackendNotFound]}}
  - {stage: recover, lists: {/parents/0/conditions: [Accepted True Accepted, ResolvedRefs True ResolvedRefs]}}
  - {stage: delete, status: {parents: []}}
---
crd: karpenter/nodeclaims.yaml
spec: {nodeClassRef: {group: example.test, kind: NodeClass, name: default}, requirements: []}
write: Merge
stamps: true
timeMovesOn: [status]
steps:
  - {stage: create, set: [Launched Unknown AwaitingReconciliation, Registered Unknown AwaitingReconciliation, Ready Unknown ReconcilingDependents]}
  - {set: [Launched True Launched, Registered Unknown NodeNotFound]}
  - {stage: ready, set: [Registered True Registered, Initialized True Initialized, Ready True Ready]}
  - {stage: edit, set: [Consolidatable True Consolidatable, Drifted True NodePoolDrifted]}
  - {stage: fail, set: [-Consolidatable, Registered False MultipleNodesFound, Ready False UnhealthyDependents]}
  - {stage: recover, set: [-Drifted, Registered True Registered, Ready True Ready]}
  - {stage: delete, set: [Launched True Launched, Registered True Registered, Ready True Ready, Drained Unknown Draining]}
---
crd: keda/scaledobjects.yaml
spec: {scaleTargetRef: {name: app}, triggers: [{type: cron, metadata: {}}]}
edit: "{pollingInterval: $N}"
write: Merge
heartbeat: lastActiveTime
steps:
  - {stage: create, set: [Ready Unknown Initializing, Active Unknown Initializing, Fallback Unknown Initializing]}
  - {stage: ready, set: [Ready True ScaledObjectReady, Active False ScalerNotActive, Fallback False NoFallbackFound]}
  - {stage: edit, set: [Active True ScalerActive]}
  - {stage: fail, set: [Ready False ScaledObjectCheckFailed, Fallback True FallbackExists]}
  - {stage: recover, set: [Ready True ScaledObjectReady, Fallback False NoFallbackFound]}
  - {stage: delete, set: [Active False ScalerNotActive]}
---
crd: knative-eventing/channels.yaml
spec: {}
edit: "{delivery: {retry: $N}}"
write: Put
generation: Integer
timeMovesOn: [status, reason, message]
sorts: true
steps:
  - {stage: create, set: [BackingChannelReady Unknown NotConfigured, Ready Unknown NotConfigured]}
  - {stage: ready, set: [Addressable True Ready, BackingChannelReady True Ready, Ready True Ready]}
  # The generation rises over byte-identical conditions.
  - {stage: edit, status: {subscribers: [{uid: a, observedGeneration: 7, ready: "True"}]}}
  - {stage: fail, set: [BackingChannelReady False ChannelFailure try 1, Ready False ChannelFailure try 1]}
  - {set: [BackingChannelReady False ChannelFailure try 2, Ready False ChannelFailure try 2]}
  - {stage: recover, set: [Ready Unknown NewObservedGenFailure]}
  - {set: [BackingChannelReady True Ready, Ready True Ready]}
  - {stage: delete}
---
crd: knative-eventing/inmemorychannels.yaml
spec: {}
edit: "{delivery: {retry: $N}}"
write: Put
generation: Integer
timeMovesOn: [status, reason, message]
sorts: true
steps:
  - {stage: create, set: [DispatcherReady Unknown Starting, Ready Unknown Starting]}
  - {stage: ready, set: [Addressable True Ready, DispatcherReady True Ready, Ready True Ready]}
  - {stage: edit}
  - {stage: fail, set: [DispatcherReady False DeploymentUnavailable, Ready False DeploymentUnavailable]}
  - {stage: recover, set: [DispatcherReady True Ready, Ready True Ready]}
  - {stage: delete}
---
crd: knative-serving/revisions.yaml
spec: {containers: [{image: app}]}
edit: "{timeoutSeconds: $N}"
write: Put
generation: Integer
timeMovesOn: [status, reason, message]
sorts: true
steps:
  - {stage: create, set: [ContainerHealthy Unknown Deploying, Ready Unknown Deploying]}
  - {stage: ready, set: [Active True Active, ContainerHealthy True Healthy, Ready True Ready]}
  - {stage: edit}
  # A new message restarts the clock that scale-to-zero reads.
  - {set: [Active False NoTraffic idle]}
  - {set: [Active False NoTraffic scaled to zero]}
  - {stage: fail, set: [ContainerHealthy False ExitCode1, Ready False ExitCode1]}
  - {stage: recover, set: [ContainerHealthy True Healthy, Ready True Ready]}
  - {stage: delete}
---
crd: liqo/foreignclusters-v0.10.3.yaml
# The CRD has not been widened, and the warning says how.
findings: [legacy-status]
spec: {foreignAuthUrl: "https://auth.example.test"}
edit: "{ttl: $N}"
write: Put
timeMovesOn: [status, reason, message]
steps:
  - {stage: create, lists: {/peeringConditions: [ProcessForeignClusterStatus Success Processable, IncomingPeering None NoOffer, OutgoingPeering Pending Waiting]}}
  - {stage: ready, lists: {/peeringConditions: [OutgoingPeering Established Accepted, NetworkStatus Established Connected, AuthenticationStatus Established Accepted]}}
  - {lists: {/peeringConditions: [APIServerStatus Established Reachable]}}
  - {stage: edit, lists: {/peeringConditions: [NetworkStatus External Managed]}}
  - {stage: fail, lists: {/peeringConditions: [NetworkStatus Error Lost try 1, AuthenticationStatus EmptyDenied NoToken]}}
  - {lists: {/peeringConditions: [NetworkStatus Error Lost try 2]}}
  - {stage: recover, lists: {/peeringConditions: [NetworkStatus Established Connected, AuthenticationStatus Established Accepted]}}
  - {stage: delete, lists: {/peeringConditions: [OutgoingPeering Disconnecting Leaving]}}
---
crd: liqo/foreignclusters-v1.2.0.yaml
findings: [legacy-status]
spec: {clusterID: east}
write: Put
generation: Integer
timeMovesOn: [status, reason, message]
steps:
  - stage: create
    status: {role: Provider, modules: {networking: {enabled: true}, authentication: {enabled: true}, offloading: {enabled: true}}}
    set: [APIServerStatus None NotChecked]
    lists: {/modules/networking/conditions: [NetworkConnectionStatus Pending Connecting]}
  - stage: ready
    set: [APIServerStatus Established Reachable]
    lists:
      /modules/networking/conditions: [NetworkConnectionStatus Established Connected]
      /modules/offloading/conditions: [OffloadingNodeStatus Ready AllReady]
  - {stage: edit, lists: {/modules/offloading/conditions: [OffloadingNodeStatus SomeNotReady OneDown]}}
  # The generation vanishes on an error, and returns.
  - {stage: fail, keepsGeneration: true, status: {observedGeneration: null}, lists: {/modules/networking/conditions: [NetworkConnectionStatus Error Lost]}}
  - {stage: recover, lists: {/modules/networking/conditions: [NetworkConnectionStatus Established Connected]}}
  # Deletion raises the generation over identical conditions.
  - {stage: delete}
---
crd: openshift/clusteroperators.yaml
spec: {}
write: Put
timeMovesOn: [status]
steps:
  - {stage: create, set: [Available False Starting, Progressing True Starting, Degraded False AsExpected]}
  - {stage: ready, set: [Available True AsExpected, Progressing False AsExpected, Upgradeable True AsExpected]}
  - {stage: edit, set: [Progressing True Upgrading], status: {versions: [{name: operator, version: 4.2.0}]}}
  - {stage: fail, set: [Degraded True SyncError try 1, Available False NoPods]}
  - {set: [Degraded True PodsMissing try 2]}
  - {stage: recover, set: [Degraded False AsExpected, Available True AsExpected, Progressing False AsExpected]}
  - {stage: delete, set: [Available False Removed]}
---
crd: strimzi/kafkatopics.yaml
# Every condition is built with the current time.
findings: [transition-time-churn]
spec: {partitions: 1}
edit: "{partitions: $N}"
write: Put
generation: Integer
timeMovesOn: [anything]
steps:
  - {stage: create, set: [ReconciliationPaused True Paused], keepsGeneration: true, status: {observedGeneration: 0}}
  - {stage: ready, set: [-ReconciliationPaused, Ready True Reconciled], status: {topicName: orders}}
  - {stage: edit, set: [Ready True Reconciled, -Warning, +Warning True NotConfigurable one, +Warning True NotConfigurable two]}
  - {stage: fail, set: [-Warning, Ready False NotSupported]}
  - {stage: recover, set: [Ready True Reconciled]}
  - {stage: delete, set: [-Ready, Unmanaged True Unmanaged]}
---
crd: tekton/pipelineruns.yaml
spec: {}
edit: "{timeouts: {pipeline: $Nm}}"
write: Put
timeMovesOn: [status, reason, message]
steps:
  - {stage: create, set: [Succeeded Unknown Started], status: {startTime: $NOW}}
  - stage: ready
    set: [Succeeded Unknown Running 0 of 2 tasks]
    status: {childReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: pruned}]}
  - {stage: edit, set: [Succeeded Unknown Running 1 of 2 tasks]}
  - {stage: fail, set: [Succeeded Unknown PipelineRunStopping]}
  # A PipelineRun does not retry; its finally tasks run, and it ends.
  - {stage: recover, set: [Succeeded Unknown StoppedRunningFinally]}
  - {set: [Succeeded False Failed 1 of 2 tasks], status: {completionTime: $NOW}}
  - {stage: delete}
---
crd: tekton/taskruns.yaml
spec: {}
edit: "{timeout: $Nm}"
write: Put
timeMovesOn: [status, reason, message]
steps:
  - {stage: create, set: [Succeeded Unknown Started], status: {startTime: $NOW}}
  - {stage: ready, set: [Succeeded Unknown Running, TrustedResourcesVerified True Verified]}
  - {stage: edit, status: {startTime: $NOW}}
  # Done with no completion time.
  - {stage: fail, set: [Succeeded False CreateContainerConfigError]}
  - stage: recover
    set: [Succeeded Unknown ToBeRetried]
    status: {startTime: null, retriesStatus: [{conditions: [{type: Succeeded, status: "False"}]}]}
  - {set: [Succeeded True Succeeded], status: {completionTime: $NOW}}
  # Success turns into failure, with a new time.
  - {set: [Succeeded False TaskRunStopSidecarFailed], status: {completionTime: $NOW}}
  - {stage: delete, status: {sidecars: [{name: proxy}]}}

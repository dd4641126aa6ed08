# Stops new objects of an old model, while those that exist can still be edited and deleted.
# Change the group, the resource and the field to yours.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-new-provisioner-channels}
spec:
  matchConstraints:
    resourceRules:
      # Not channels/status: the old controller keeps reporting while its objects drain.
      - {apiGroups: [eventing.example.test], apiVersions: ["*"], resources: [channels], operations: [CREATE, UPDATE]}
  validations:
    - expression: >-
        !has(object.spec) || !has(object.spec.provisioner) ||
        (oldObject != null && has(oldObject.spec) && has(oldObject.spec.provisioner))
      message: spec.provisioner is deprecated; create an InMemoryChannel instead.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-new-provisioner-channels}
spec:
  policyName: no-new-provisioner-channels
  validationActions: [Deny]

# Generated from src/cluster/reports/mod.rs by `UPDATE_GENERATED=1 cargo test`.
group: status-guard.dev
names:
  kind: StatusReport
  listKind: StatusReportList
  plural: statusreports
  singular: statusreport
scope: Cluster
versions:
- additionalPrinterColumns:
  - jsonPath: .summary.verdict
    name: Verdict
    priority: 0
    type: string
  - jsonPath: .tally.reviews
    name: Reviews
    priority: 0
    type: integer
  - jsonPath: .tally.generationBumps
    name: Bumps
    priority: 0
    type: integer
  - jsonPath: .summary.findings
    name: Findings
    priority: 0
    type: integer
  - jsonPath: .tally.writesDenied
    name: Denied
    priority: 0
    type: integer
  - jsonPath: .tally.writesSaved
    name: Saved
    priority: 0
    type: integer
  - jsonPath: .metadata.creationTimestamp
    name: Age
    priority: 0
    type: date
  - jsonPath: .tally.mode
    name: Mode
    priority: 0
    type: string
  - jsonPath: .summary.updated
    name: Updated
    priority: 1
    type: date
  - jsonPath: .summary.evidence
    name: Evidence
    priority: 1
    type: string
  name: v1alpha1
  schema:
    openAPIV3Schema:
      description: >-
        What status-guard has found in the status writes of one kind. Delete it to
        start afresh.
      properties:
        apiVersion:
          type: string
        batches:
          description: >-
            The latest additions, by which a replica tells whether a write that it got no
            answer to was stored.
          items:
            type: string
          type: array
        kind:
          type: string
        summary:
          description: >-
            Follows from the tally alone. `status-guard report` weighs the stored objects
            too.
          properties:
            evidence:
              type: string
            findings:
              description: The sum of the findings' counts.
              format: int64
              minimum: 0
              type: integer
            updated:
              format: date-time
              type: string
            verdict:
              description: "One of: would deny, would change meaning, not exercised, safe to enforce."
              type: string
          type: object
        tally:
          description: Counts of reviews. The API server may review one write several times.
          properties:
            findings:
              description: The findings, by rule and writer.
              items:
                description: The findings of one rule for one writer.
                properties:
                  action:
                    description: "What Enforce does: Warn, Repair or Deny."
                    type: string
                  count:
                    description: How many reviews had this finding.
                    format: int64
                    minimum: 0
                    type: integer
                  examples:
                    description: A few of the latest objects, as namespace/name.
                    items:
                      type: string
                    type: array
                  firstSeen:
                    format: date-time
                    type: string
                  lastSeen:
                    format: date-time
                    type: string
                  message:
                    description: The latest message.
                    type: string
                  rule:
                    type: string
                  writer:
                    description: The field manager, or else the user.
                    type: string
                required:
                - rule
                - action
                - count
                - firstSeen
                - lastSeen
                type: object
              type: array
            generationBumps:
              description: Those that raised an observed generation.
              format: int64
              minimum: 0
              type: integer
            judgedBumps:
              description: The bumps that had a condition to be judged by.
              format: int64
              minimum: 0
              type: integer
            meaningsChanged:
              description: >-
                Those in which Enforce replaces a condition's status, which the controller may
                read back.
              format: int64
              minimum: 0
              type: integer
            mode:
              description: "The mode of the latest review: Audit, Warn or Enforce."
              type: string
            reviews:
              description: Status writes that were judged.
              format: int64
              minimum: 0
              type: integer
            sweeps:
              description: Those in which markAndSweep sets a condition to Unknown.
              format: int64
              minimum: 0
              type: integer
            unaffectedByBumps:
              description: >-
                Those whose status lacks what the rules in force need to deny or sweep on a
                bump.
              format: int64
              minimum: 0
              type: integer
            writesDenied:
              description: Those that Enforce denies.
              format: int64
              minimum: 0
              type: integer
            writesSaved:
              description: Those that said nothing new, and that Enforce does not store.
              format: int64
              minimum: 0
              type: integer
          type: object
        target:
          description: The kind that is reported on.
          properties:
            group:
              type: string
            kind:
              type: string
          type: object
      type: object
  served: true
  storage: true

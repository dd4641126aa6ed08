# A plain Prometheus rule file. The chart wraps it in a PrometheusRule.
groups:
  - name: status-guard
    rules:
      # A series appears with its first denials already counted, and `increase` would miss those. A default denial
      # is not repeated.
      - alert: StatusGuardDenyingWrites
        expr: |
          sum by (job, namespace, group, kind, rule) (
            (
              status_guard_denials_total{mode="Enforce"}
              unless last_over_time(status_guard_denials_total{mode="Enforce"}[1h] offset 15m)
            )
            or increase(status_guard_denials_total{mode="Enforce"}[15m])
          ) >= 5
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Status writes to {{ $labels.kind }}.{{ $labels.group }} are being denied for {{ $labels.rule }}.
          description: Run `status-guard report {{ $labels.kind }}` for the writer. Fix it, or set the kind's mode to Warn.

      - alert: StatusGuardProbeFailing
        expr: max by (job, namespace) (status_guard_probe_success) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The API server's calls do not reach status-guard.
          description: Status writes pass unjudged, or fail under failurePolicy Fail. Run `status-guard doctor`.

      # The chart's own certificates last a day and are renewed with eight hours left.
      - alert: StatusGuardCertificateExpiring
        expr: min by (job, namespace) (status_guard_certificate_expiry_timestamp_seconds > 0) - time() < 6 * 3600
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The webhook's certificate has less than six hours left.
          description: It has not been renewed. The pods' log says why.

      - alert: StatusGuardCertificateNotRenewed
        expr: |
          (
            min by (job, namespace) (status_guard_certificate_expiry_timestamp_seconds > 0)
            == min by (job, namespace) (status_guard_certificate_expiry_timestamp_seconds offset 7d)
          ) - time() < 7 * 86400
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The webhook's long-lived certificate has less than a week left.
          description: Replace the certificate in its Secret. The pods reload it without a restart.

      - alert: StatusGuardTaskFailing
        expr: max by (job, namespace, task) (status_guard_task_failing) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The background task {{ $labels.task }} keeps failing.
          description: Reviews go on with what was last known. The pods' log says why.

      - alert: StatusGuardDerivationLapsed
        expr: max by (job, namespace, group, kind) (status_guard_derivation_lapsed) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Waits on {{ $labels.kind }}.{{ $labels.group }} cannot be trusted.
          description: The guard cannot keep what it derives for this kind current. `status-guard doctor` names the cure.

      - alert: StatusGuardAbsent
        expr: absent(status_guard_requests_total)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: No status-guard pod is being scraped.
          description: Either none runs, and no probe can fail, or Prometheus does not find them. Run `status-guard doctor`.

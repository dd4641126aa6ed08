# For `promtool test rules`. Each alert is shown to fire, and to stay quiet in the nearest healthy case.
rule_files: [../../../../charts/status-guard/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: denials
    interval: 1m
    input_series:
      - series: status_guard_denials_total{mode="Enforce", kind="Steady"}
        values: 0+1x60
      - series: status_guard_denials_total{mode="Enforce", kind="Burst"}
        values: _x25 12x35
      - series: status_guard_denials_total{mode="Enforce", kind="Stray"}
        values: _x25 1x35
      - series: status_guard_denials_total{mode="Enforce", kind="LongAgo"}
        values: 90x5 _x20 90x35
      - series: status_guard_denials_total{mode="Audit", kind="Audited"}
        values: 0+9x60
      # Attempts that the API server made against its cache, and then made again.
      - series: status_guard_findings_total{action="Deny", mode="Enforce", kind="Retried"}
        values: 0+9x60
    promql_expr_test:
      - expr: count by (kind) (ALERTS{alertname="StatusGuardDenyingWrites", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{kind="Steady"}', value: 1}, {labels: '{kind="Burst"}', value: 1}]
      - expr: count by (kind) (ALERTS{alertname="StatusGuardDenyingWrites", alertstate="firing"})
        eval_time: 50m
        exp_samples: [{labels: '{kind="Steady"}', value: 1}]

  - name: the text of a denial
    interval: 1m
    input_series:
      - series: status_guard_denials_total{mode="Enforce", group="example.test", kind="Widget", rule="stale-condition"}
        values: 7x5
    alert_rule_test:
      - alertname: StatusGuardDenyingWrites
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, group: example.test, kind: Widget, rule: stale-condition}
            exp_annotations:
              summary: Status writes to Widget.example.test are being denied for stale-condition.
              description: Run `status-guard report Widget` for the writer. Fix it, or set the kind's mode to Warn.

  - name: the probe, tasks and absence
    interval: 1m
    input_series:
      - {series: 'status_guard_probe_success{job="blocked", pod="a"}', values: 1x5 0x30}
      - {series: 'status_guard_probe_success{job="blip", pod="a"}', values: 1x16 0x2 1x15}
      - {series: 'status_guard_task_failing{job="stuck", task="registration"}', values: 1x35}
      - {series: 'status_guard_task_failing{job="blip", task="registration"}', values: 0x15 1x5 0x15}
      - {series: 'status_guard_derivation_lapsed{job="narrowed", kind="Widget"}', values: 1x35}
      - {series: 'status_guard_derivation_lapsed{job="blip", kind="Widget"}', values: _x16 1x2 stale}
      - {series: 'status_guard_requests_total{job="blip"}', values: 0x20 stale}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples:
          - {labels: '{alertname="StatusGuardProbeFailing", job="blocked"}', value: 1}
          - {labels: '{alertname="StatusGuardTaskFailing", job="stuck"}', value: 1}
          - {labels: '{alertname="StatusGuardDerivationLapsed", job="narrowed"}', value: 1}
      - expr: count(ALERTS{alertname="StatusGuardAbsent", alertstate="firing"})
        eval_time: 33m
        exp_samples: [{labels: "{}", value: 1}]

# For `promtool test rules`, over eight days.
rule_files: [../../../../charts/status-guard/files/alerts.yaml]
evaluation_interval: 10m
tests:
  - name: certificates
    interval: 10m
    input_series:
      # At the time of the test, 8 days (691,200 s), these have 8 hours, 2 hours, 3 days and 60 days left.
      - {series: 'status_guard_certificate_expiry_timestamp_seconds{job="renewed"}', values: 28800+600x1152}
      - {series: 'status_guard_certificate_expiry_timestamp_seconds{job="late"}', values: 7200+600x1152}
      - {series: 'status_guard_certificate_expiry_timestamp_seconds{job="forgotten"}', values: 950400x1152}
      - {series: 'status_guard_certificate_expiry_timestamp_seconds{job="long"}', values: 5875200x1152}
      - {series: 'status_guard_certificate_expiry_timestamp_seconds{job="starting"}', values: 0x1152}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertname=~"StatusGuardCertificate.*", alertstate="firing"})
        eval_time: 8d
        exp_samples:
          - {labels: '{alertname="StatusGuardCertificateExpiring", job="late"}', value: 1}
          - {labels: '{alertname="StatusGuardCertificateNotRenewed", job="forgotten"}', value: 1}

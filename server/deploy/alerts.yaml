# Prometheus alert rules for knightlyd. docs/operations.md describes the metrics.
groups:
  - name: knightly
    rules:
      - alert: KnightlyWorkIsQueueing
        expr: sum by (job, instance) (rate(knightly_queue_wait_seconds_total[5m])) > 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "On average {{ $value | humanize }} calls are waiting to do costly work. Add processors or replicas."
      - alert: KnightlyIsRefusingCallers
        expr: rate(knightly_refusals_total{reason=~"SERVER_BUSY|TOO_MANY_CONNECTIONS"}[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Callers are being refused with {{ $labels.reason }}. See which of knightly_open and knightly_budget_used_bytes is at its limit."
      - alert: KnightlyIsNearlyFull
        expr: knightly_open / knightly_open_limit > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The server has over 90% of its most {{ $labels.kind }} open."
      - alert: KnightlyCertificateExpiresSoon
        expr: knightly_certificate_expiry_timestamp_seconds - time() < 7 * 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: The server's certificate expires within a week.
      - alert: KnightlyCredentialsDidNotReload
        expr: increase(knightly_reload_failures_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The changed {{ $labels.credentials }} files did not load, so the old ones stayed in use."

# Prometheus rules, for a scrape job named "watchkeep": see docs/monitoring.md.
groups:
  - name: watchkeep
    rules:
      - alert: WatchkeepServerDown
        expr: up{job="watchkeep"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: WatchkeepDatabaseDown
        expr: watchkeep_database_up == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} cannot use the database."

      - alert: WatchkeepRedisDown
        expr: watchkeep_redis_up == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so live updates and jobs are late."

      - alert: WatchkeepOverloaded
        expr: rate(watchkeep_requests_refused_total[5m]) > 0
        for: 10m
        annotations:
          summary: "{{ $labels.instance }} turns requests away."

      - alert: WatchkeepErrors
        expr: >
          sum(rate(watchkeep_requests_total{status=~"5.."}[5m]))
          / sum(rate(watchkeep_requests_total[5m])) > 0.01
        for: 5m
        annotations:
          summary: More than 1% of requests fail. The servers' logs say why.

      - alert: WatchkeepReportsSlow
        expr: >
          histogram_quantile(0.95, sum by (le) (
            rate(watchkeep_request_duration_seconds_bucket{route=~"/api/v1/runs/.*/report"}[5m])
          )) > 0.25
        for: 10m
        annotations:
          summary: Agents' reports take over 250 ms, so their tool calls wait.

      - alert: WatchkeepLivePagesLag
        expr: watchkeep_live_pages_waiting > 10
        for: 10m
        annotations:
          summary: "{{ $labels.instance }} is too busy to keep its live pages up to date."

      - alert: WatchkeepRunsWait
        expr: max(watchkeep_runs_queued_oldest_seconds) > 1800
        annotations:
          summary: A managed run has been queued for 30 minutes. Workers are down or full.

      - alert: WatchkeepIndexBehind
        expr: max(watchkeep_entries_unindexed) > 0
        for: 30m
        annotations:
          summary: Entries keep waiting for the search index. Is a worker running?

      - alert: WatchkeepWebhooksWait
        expr: max(watchkeep_webhook_deliveries_due) > 0
        for: 15m
        annotations:
          summary: Webhook deliveries are due, and nothing sends them.

      - alert: WatchkeepCronStopped
        expr: >
          time() - max(watchkeep_cron_started_timestamp_seconds{command="reap_runs"}) > 900
          or absent(watchkeep_cron_started_timestamp_seconds{command="reap_runs"})
        for: 10m
        annotations:
          summary: Cron does not run Watchkeep's commands.

      - alert: WatchkeepCronFails
        expr: max by (command) (watchkeep_cron_unfinished) == 1
        for: 1h
        annotations:
          summary: "{{ $labels.command }} starts and does not finish."

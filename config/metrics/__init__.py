"""What /metrics serves: see docs/monitoring.md."""

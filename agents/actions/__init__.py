"""The writes to a run of any origin: start, report, message, stop, and review what it made."""

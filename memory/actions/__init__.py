"""The writes to a memory. Verdicts are in `memory.review`."""

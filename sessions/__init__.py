"""The lasting record of agents' work: sessions, their entries, tasks and pull requests."""

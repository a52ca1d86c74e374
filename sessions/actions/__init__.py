"""Every write to sessions, tasks and pull requests that involves no run."""

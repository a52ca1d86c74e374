"""Pages and API of tasks, plans and pull requests."""

"""The API of tasks, plans and pull requests."""

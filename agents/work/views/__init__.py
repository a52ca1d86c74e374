"""The pages of tasks and pull requests."""

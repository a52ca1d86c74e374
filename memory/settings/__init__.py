"""The settings page of a workspace's memory, and its default project."""

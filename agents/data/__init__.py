"""Clears a project's or a workspace's data, and deletes projects and agents."""

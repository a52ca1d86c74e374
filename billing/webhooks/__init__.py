"""A workspace's outgoing webhook."""

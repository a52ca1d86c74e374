"""Reads and checks a workflow's YAML file. It stores nothing."""

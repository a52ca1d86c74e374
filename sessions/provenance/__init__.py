"""Finds the session behind a commit, a file or a line."""

"""Markdown pages in a folder tree, with links and history."""

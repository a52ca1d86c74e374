"""Memories, decisions and notebooks, as JSON or Markdown."""

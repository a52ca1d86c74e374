"""A session with its runs, as JSON or Markdown."""

"""Notes in and out, as a zip of Markdown files."""

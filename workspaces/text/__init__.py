"""Work on plain text that needs no database: secrets, search terms, Markdown and CSV."""

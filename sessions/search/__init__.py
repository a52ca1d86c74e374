"""Full-text search of transcripts, on SQLite's FTS5 or PostgreSQL's GIN."""

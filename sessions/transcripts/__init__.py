"""Reads the harnesses' transcripts into records. Start at `formats`. Imports no Django."""

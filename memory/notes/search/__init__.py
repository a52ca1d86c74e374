"""Finds notes by their words, paths and tags."""

from memory.notes.search.searching import Hit, search_notes

__all__ = ["Hit", "search_notes"]

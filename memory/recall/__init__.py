"""Ranks memories for a query, by their words and their meaning."""

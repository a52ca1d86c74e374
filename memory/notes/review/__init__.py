"""Agents' changes to notes, from proposing one to keeping or dismissing it."""

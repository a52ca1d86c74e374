"""A project's log of decisions."""

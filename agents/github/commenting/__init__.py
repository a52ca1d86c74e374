"""The comments that Watchkeep writes on GitHub."""

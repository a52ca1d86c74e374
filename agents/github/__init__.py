"""A project's repository on GitHub: what Watchkeep writes there, and what it hears back."""

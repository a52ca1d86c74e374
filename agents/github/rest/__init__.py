"""GitHub's REST API: calls, their pace, and what is read of the answers."""

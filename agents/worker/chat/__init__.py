"""The worker's side of a conversation."""

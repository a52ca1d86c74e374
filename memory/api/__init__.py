"""The API of memories, and the routes of every other part of this app."""

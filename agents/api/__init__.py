"""The API of runs, and the routes of every other part of this app."""

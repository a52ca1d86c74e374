"""The API of notes, folders and proposed changes."""

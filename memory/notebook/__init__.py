"""The doors to a project's notebook. It is a note: `memory.notes.notebook` stores it."""

"""The writes to notes and folders. What an agent writes goes on to `memory.notes.review`."""

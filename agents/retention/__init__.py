"""Archives sessions, deletes them, and erases a leaked string from them."""

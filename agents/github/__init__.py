"""A project's repository on GitHub: what Watchkeep writes there, and what it hears back.

Admins set it up in `views` and `api`. The rest of the app calls `pulls`, `comments` and `branches`.
What can wait is one of the `chores`, which a job does in `serving`.
"""

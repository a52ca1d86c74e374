"""History in the admin: retention policies, cleanups, holds, and erasing a leaked string."""

from agents.admin import cleanups, erasing, policies, sessions

__all__ = ["cleanups", "erasing", "policies", "sessions"]

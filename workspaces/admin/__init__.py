"""This app's pages in the admin console. Importing one registers it."""

from workspaces.admin import cron, grants, invitations, journal, members, users

__all__ = ["cron", "grants", "invitations", "journal", "members", "users"]

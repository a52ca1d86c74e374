from argparse import ArgumentParser
from typing import Any

from workspaces.actions.invitations import password_link
from workspaces.actions.users import user_named
from workspaces.actor import SYSTEM
from workspaces.management.base import ActionCommand


class Command(ActionCommand):
    help = "Print a one-time link with which someone sets a new password, or connects a provider."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        self.stdout.write(password_link(actor=SYSTEM, user=user_named(username)))

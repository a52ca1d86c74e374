from argparse import ArgumentParser
from typing import Any

from workspaces.actions.two_factor import reset_two_factor
from workspaces.actions.users import user_named
from workspaces.actor import SYSTEM
from workspaces.management.base import ActionCommand


class Command(ActionCommand):
    help = "Remove the authenticator app and recovery codes of someone who has lost both."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = user_named(username)
        reset_two_factor(actor=SYSTEM, user=user)
        self.stdout.write(f"{user} is signed out, and is not asked for a code from the old app.")

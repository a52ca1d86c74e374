from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from workspaces.actions.invitations import password_link
from workspaces.actions.users import user_named
from workspaces.actor import SYSTEM
from workspaces.errors import NotFound


class Command(BaseCommand):
    help = "Print a one-time link with which someone sets a new password, or connects a provider."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        try:
            user = user_named(username)
        except NotFound as refusal:
            raise CommandError(refusal.message) from refusal
        self.stdout.write(password_link(actor=SYSTEM, user=user))

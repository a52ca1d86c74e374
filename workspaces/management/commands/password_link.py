from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from workspaces.actions.invitations import password_link
from workspaces.actor import SYSTEM
from workspaces.models import User


class Command(BaseCommand):
    help = "Print a one-time link with which someone sets a new password."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise CommandError(f"There is no user named {username!r}.")
        self.stdout.write(password_link(actor=SYSTEM, user=user))

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from agents.models import Execution, Node, Progress
from agents.workflows.files.decoding import read_enough
from agents.workflows.files.errors import BadFile
from agents.workflows.starting import start_workflow
from agents.workflows.waiting import states_of
from workspaces.access import get_project
from workspaces.actor import Actor
from workspaces.management.base import ActionCommand
from workspaces.models import User

LAST_LINES = 20  # of a failed node's output


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return _text(name), _text(value)


def _text(argument: str) -> str:
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise ArgumentTypeError("it is not UTF-8") from None


def _place(text: str) -> list[str]:
    if text.count("/") != 1:
        raise ArgumentTypeError("write it as WORKSPACE/PROJECT")
    return _text(text).split("/")


class Command(ActionCommand):
    help = "Start a workflow from a file, and print its page's address."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add("--project", required=True, type=_place, metavar="WORKSPACE/PROJECT")
        add("--as", required=True, type=_text, dest="user", help="whose rights it has")
        add("--input", action="append", type=_pair, default=[], metavar="NAME=VALUE")
        add("--key", type=_text, default="", help="a repeat with the same key starts nothing new")
        add("--wait", action="store_true", help="until it ends; exit 0 only if it succeeds")
        add(
            "--patience",
            type=float,
            default=30,
            metavar="SECONDS",
            help="how long --wait goes on while no worker is at work (default: 30)",
        )

    def handle(self, *args: Any, file: Path, wait: bool, patience: float, **options: Any) -> None:
        try:
            execution = self._start(file, options)
            self.stdout.write(f"{settings.PUBLIC_URL}{execution.get_absolute_url()}")
            self.stdout.flush()
            if wait:
                execution = self._follow(execution, patience=patience)
        except BadFile as refusal:
            raise CommandError(f"{file}: {refusal.message}") from refusal
        if execution.status == Progress.STOPPED:
            raise CommandError(f"The workflow {execution} was stopped.")
        if execution.status == Progress.FAILED:
            failed = [node for node in execution.nodes.all() if node.status == Progress.FAILED]
            raise CommandError("\n".join(map(_failure, failed)))

    def _start(self, file: Path, options: dict[str, Any]) -> Execution:
        user = User.objects.filter(username__iexact=options["user"], is_active=True).first()
        if user is None:
            raise CommandError(f"There is no active user named {options['user']!r}.")
        try:
            with file.open("rb") as stream:
                content = read_enough(stream)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        actor = Actor(user)
        execution, is_new = start_workflow(
            actor=actor,
            project=get_project(actor, *options["project"]),
            source=content,
            inputs=dict(options["input"]),
            idempotency_key=options["key"],
        )
        if not is_new:
            self.stderr.write("This key has been used, so nothing new was started.")
        return execution

    def _follow(self, execution: Execution, *, patience: float) -> Execution:
        told: dict[str, Progress] = {}
        try:
            for state in states_of(execution, patience=patience):
                for node in state.nodes.all():
                    if node.status != told.get(node.name, Progress.WAITING):
                        told[node.name] = node.status
                        self.stdout.write(f"{node}: {node.status}")
                self.stdout.flush()
        except KeyboardInterrupt:
            raise CommandError("It goes on. Its page can stop it.", returncode=130) from None
        return state


def _failure(node: Node) -> str:
    last_lines = [f"  {line}" for line in node.output.splitlines()[-LAST_LINES:]]
    return "\n".join([f"The node {node} failed. {node.reason}", *last_lines])

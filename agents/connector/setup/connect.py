"""`watchkeep connect`: shows what it would change, asks, signs in, and then changes it."""

import os
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from agents.connector.enrolment import DEFAULT_URL, Enrolment, repository_of
from agents.connector.errors import ServerError
from agents.connector.machine import check_in
from agents.connector.setup import questions
from agents.connector.setup.checks import CODEX_APPROVAL, obstacles_to_hooks
from agents.connector.setup.harnesses import Harness, as_installed, is_installed, known_harnesses
from agents.connector.setup.repositories import Repository, enrol, repository_here
from agents.connector.setup.settings.adding import add_entries, plan_additions
from agents.connector.setup.settings.changes import Change, show_changes
from agents.connector.setup.settings.entries import this_program
from agents.connector.setup.sign_in import require_server, sign_in
from agents.connector.terminal.failures import Failure, run_command
from agents.connector.terminal.output import say, warn
from agents.connector.terminal.project import checked_config, client_for, project_parser


def main(argv: list[str]) -> int:
    return run_command(_connect, parser=_parser(), argv=argv)


def _connect(options: Namespace) -> None:
    config, repository, program = checked_config(), repository_here(), this_program()
    url, project = _destination(options, config=config)
    request = _request(repository, project=project)
    require_server(url)
    harnesses = _chosen_harnesses(options.harness)
    changes = [
        change for each in harnesses for change in plan_additions(harness=each, program=program)
    ]
    _show_plan(repository, url=url, changes=changes)
    if not options.yes:
        _confirm()
    allow_messages = _allows_messages(options, config=config)

    given = questions.read_token() if options.token else os.environ.get("WATCHKEEP_TOKEN", "")
    saved = config["servers"].get(url, {}).get("token", "")
    grant = sign_in(url=url, request=request, given=given.strip(), saved=saved)
    enrol(repository, url=url, grant=grant, allow_messages=allow_messages)
    for harness in harnesses:
        add_entries(harness=harness, program=program)

    say(f"Connected {repository} to {grant.project} as {grant.user}.")
    verb, flag = ("may", "--no-messages") if allow_messages else ("may not", "--allow-messages")
    say(f"Teammates {verb} message this machine's runs. To change that: watchkeep connect {flag}")
    _say_what_is_next(harnesses)
    if os.environ.get("WATCHKEEP_TOKEN", "").strip() not in ("", grant.token):
        warn("Unset WATCHKEEP_TOKEN, or your agents will use it instead of their own token.")
    _announce(
        Enrolment(url=url, token=grant.token, project=grant.project, allow_messages=allow_messages)
    )


def _destination(options: Namespace, *, config: dict[str, Any]) -> tuple[str, str]:
    """The server, and the project if it is named or known from an earlier connect."""
    earlier = repository_of(str(Path.cwd()), config=config) or {}
    url = options.url or os.environ.get("WATCHKEEP_URL") or earlier.get("url")
    url = (url or next(iter(config["servers"]), DEFAULT_URL)).strip().rstrip("/")
    if not url.startswith(("https://", "http://")) or "@" in url:
        raise Failure("Give --url as https://watchkeep.example.com, with no user or password.")
    return url, options.project or (earlier["project"] if earlier.get("url") == url else "")


def _request(repository: Repository, *, project: str) -> dict[str, str]:
    if not (repository.remote or project):
        raise Failure(
            "This folder has no git remote to tell its project by. "
            "Name the project with --project WORKSPACE/PROJECT."
        )
    return {"machine_name": socket.gethostname(), "remote": repository.remote, "project": project}


def _chosen_harnesses(names: list[str] | None) -> list[Harness]:
    known = known_harnesses().values()
    chosen = (each for each in known if (each.name in names if names else is_installed(each)))
    return [*map(as_installed, chosen)]


def _show_plan(repository: Repository, *, url: str, changes: list[Change]) -> None:
    say(f"Agents' work in {repository} will be sent to {url}, with secrets masked.")
    if changes:
        say("These settings will change:")
        show_changes(changes)
    say()


def _confirm() -> None:
    if not questions.can_ask():
        raise Failure("There is no terminal to ask on, so nothing was changed. Add --yes to agree.")
    if not questions.agrees("Go on?"):
        raise Failure("Nothing was changed.")


def _allows_messages(options: Namespace, *, config: dict[str, Any]) -> bool:
    if options.allow_messages is not None:
        return bool(options.allow_messages)
    if options.yes or config["repositories"]:
        return config["allow_messages"] is True
    say("A message goes straight to your agent, which can run commands on this machine.")
    return questions.agrees("May teammates message this machine's runs?")


def _say_what_is_next(harnesses: list[Harness]) -> None:
    if not harnesses:
        warn("No harness was found. Install one and connect again, or name it with --harness.")
        return
    say(f"Start {' or '.join(each.title for each in harnesses)} here as usual.")
    for harness in harnesses:
        if harness.name == "codex":
            say(CODEX_APPROVAL)
        for obstacle in obstacles_to_hooks(harness):
            warn(f"{obstacle.text} {obstacle.fix}")


def _announce(enrolment: Enrolment) -> None:
    try:
        with client_for(enrolment) as client:
            check_in(client=client, enrolment=enrolment)
    except ServerError as error:
        warn(f"This machine is not on the Machines page yet: {error}")


def _parser() -> ArgumentParser:
    parser = project_parser(
        command="connect",
        description="Enrol this repository, and add hooks and the MCP server to its harnesses.",
        project_help="for a folder with no remote, or a remote that several projects have",
    )
    parser.add_argument(
        "--url", help=f"the server (default: WATCHKEEP_URL, the saved one, or {DEFAULT_URL})"
    )
    parser.add_argument(
        "--token",
        action="store_true",
        help="ask for a token, or read it from standard input, instead of using the browser",
    )
    parser.add_argument(
        "--harness",
        action="append",
        choices=list(known_harnesses()),
        help="only this one; may be repeated (default: all that are found)",
    )
    parser.add_argument("-y", "--yes", action="store_true", help="make the change without asking")
    messages = parser.add_mutually_exclusive_group()
    for flag, allows, summary in (
        ("--allow-messages", True, "let teammates message this machine's runs"),
        ("--no-messages", False, "let only you message them (the default)"),
    ):
        messages.add_argument(
            flag, action="store_const", const=allows, dest="allow_messages", help=summary
        )
    return parser

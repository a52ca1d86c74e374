"""The arguments and settings of `watchkeep import`."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from agents.connector.client import Client
from agents.connector.enrolment import enrolment_for
from agents.connector.errors import BadSettings, Refused, ServerError
from agents.connector.importing.display import Display
from agents.connector.importing.finding import TranscriptFile, find_sessions
from agents.connector.importing.routing import (
    Destination,
    Route,
    by_enrolment,
    enrolled_repositories,
    to_project,
)
from agents.connector.importing.sending import Send, Sender
from agents.connector.importing.strays import explain_stray, list_strays
from agents.connector.importing.tally import Tally

INTERRUPTED = 130

# The server would stand idle for as long as the sending thread waits for the reading one.
_THREAD_SWITCH_SECONDS = 0.0005


def main(argv: list[str]) -> int:
    options = _parse(argv)
    display, tally = Display(), Tally()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    try:
        for destination, sessions in _plan(options, display=display, tally=tally).items():
            _import(sessions, to=destination, options=options, display=display, tally=tally)
    except BadSettings as error:
        display.problem(str(error))
        status = 1
    except KeyboardInterrupt:
        display.problem("Interrupted. Run the same command to finish: nothing is stored twice.")
        status = INTERRUPTED
    else:
        status = 1 if tally.failures else 0
    for line in tally.summary(dry_run=options.dry_run):
        display.say(line)
    if not status and not tally.sessions and not tally.skipped:
        display.say("Found no transcripts of Claude Code, Codex or Gemini CLI on this machine.")
    return status


def _plan(
    options: Namespace, *, display: Display, tally: Tally
) -> dict[Destination, list[list[TranscriptFile]]]:
    route = _route(options)
    found = find_sessions(options.paths)
    plan, strays = defaultdict(list), []
    likely_project = options.project or enrolment_for(".").project or "WORKSPACE/PROJECT"
    for files in found.sessions:
        if destination := route(files[0]):
            plan[destination].append(files)
        elif files[0].path in options.paths:
            found.problems.append(explain_stray(files[0], project=likely_project))
        else:
            found.skipped["sessions of other repositories"] += 1
            strays.append(files[0])
    tally.advice = list_strays(strays, project=likely_project)
    tally.skipped.update(found.skipped)
    tally.failures += len(found.problems)
    for problem in found.problems:
        display.problem(problem)
    return plan


def _route(options: Namespace) -> Route:
    try:
        is_any_enrolled = bool(enrolled_repositories())
    except (OSError, ValueError) as error:
        raise BadSettings(f"The saved settings cannot be read: {error}") from error
    if options.paths and (options.project or (options.dry_run and not is_any_enrolled)):
        return to_project(options.project)
    if not is_any_enrolled:
        raise BadSettings(
            "No repository is enrolled. Run `watchkeep connect` in one, or name the transcripts "
            "and their project: `watchkeep import PATH --project WORKSPACE/PROJECT` "
            "(or WATCHKEEP_PROJECT)."
        )
    route = by_enrolment(only_project=options.project)
    if not (options.paths and (here := enrolment_for(".").project)):
        return route
    # Watchkeep's export names no folder, so one that is asked for by name goes where we are.
    return lambda file: (to_project(here) if _is_named_export(file, options) else route)(file)


def _is_named_export(file: TranscriptFile, options: Namespace) -> bool:
    return file.origin.export is not None and file.path in options.paths


def _import(
    sessions: list[list[TranscriptFile]],
    *,
    to: Destination,
    options: Namespace,
    display: Display,
    tally: Tally,
) -> None:
    try:
        with _connected(to, dry_run=options.dry_run) as send:
            Sender(
                destination=to,
                send=send,
                private=options.private,
                again=options.again,
                asks_server=bool(options.paths) or options.private is not None,
                display=display,
                tally=tally,
            ).send_all(sessions)
    except ServerError as error:
        is_missing = isinstance(error, Refused) and error.status == HTTPStatus.NOT_FOUND
        missing = f"The server has no project {to.project} that this token can see."
        display.problem(missing if is_missing else str(error))
        tally.failures += 1


@contextmanager
def _connected(destination: Destination, *, dry_run: bool) -> Iterator[Send | None]:
    if dry_run:
        yield None
        return
    if not destination.token:
        raise BadSettings(
            f"There is no token for {destination.url}. Run `watchkeep connect`, or set "
            "WATCHKEEP_TOKEN to a token that may write to the project."
        )
    with Client(url=destination.url, token=destination.token) as client:
        yield lambda route, body: client.post(f"repos/{destination.project}/{route}", body)


def _parse(argv: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="watchkeep import",
        description="Send past transcripts of Claude Code, Codex and Gemini CLI, and exports of "
        "OpenCode and Watchkeep, to the server. Repeating it doubles nothing.",
        epilog="WATCHKEEP_URL and WATCHKEEP_TOKEN override what `watchkeep connect` saved.",
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=_path,
        metavar="PATH",
        help="a file or a folder (default: the history of enrolled repositories)",
    )
    parser.add_argument(
        "--project",
        default=os.environ.get("WATCHKEEP_PROJECT", "").strip(),
        metavar="WORKSPACE/PROJECT",
        help="where the paths go; with no path, import only this project's history",
    )
    parser.add_argument("--again", action="store_true", help="send what was sent before, too")
    audience = parser.add_mutually_exclusive_group()
    audience.add_argument(
        "--private", action="store_const", const=True, help="show the sessions only to you"
    )
    audience.add_argument(
        "--shared",
        action="store_const",
        const=False,
        dest="private",
        help="show them to everyone who can read the project",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the totals and send nothing")
    options = parser.parse_intermixed_args(argv)
    if options.project and not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", options.project):
        parser.error("give --project (or WATCHKEEP_PROJECT) as WORKSPACE/PROJECT, such as acme/web")
    return options


def _path(argument: str) -> Path:
    if not argument:  # an unset shell variable must not come to mean the current folder
        raise ArgumentTypeError("a path is empty")
    return Path(os.path.expanduser(argument))  # noqa: PTH111 (Path's raises on an unknown user)

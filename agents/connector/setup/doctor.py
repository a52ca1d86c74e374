"""`watchkeep doctor`: what is connected, what is wrong, and how to fix it."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from agents.connector.enrolment import Enrolment, token_for
from agents.connector.errors import Refused, ServerError
from agents.connector.hook.backlog import catch_up
from agents.connector.hook.status import local_status
from agents.connector.machine import check_in
from agents.connector.setup.checks import Finding, check_harness
from agents.connector.setup.harnesses import as_installed, known_harnesses
from agents.connector.setup.repositories import describe
from agents.connector.terminal.failures import Failure, run_command
from agents.connector.terminal.output import counted, say
from agents.connector.terminal.project import checked_config, client_for, enrolment_here


def main(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="watchkeep doctor",
        description="Check the connection, and send what waits. Exits 1 when something is wrong.",
    )
    return run_command(_doctor, parser=parser, argv=argv)


def _doctor(_: Namespace) -> int:
    problems = 0
    for finding in _findings():
        say(f"{finding.verdict:<8} {finding.text}")
        if finding.fix:
            say(f"{'':<8} {finding.fix}")
        problems += finding.verdict == "problem"
    say()
    say(f"Found {counted(problems, noun='problem')}." if problems else "All is well.")
    return 1 if problems else 0


def _findings() -> Iterator[Finding]:
    config, here = checked_config(), enrolment_here(project=None)
    if not (config["repositories"] or here.project):
        yield Finding(
            "problem", "Nothing is connected.", "Run `watchkeep connect` in a repository."
        )
        return
    for enrolled in config["repositories"]:
        yield Finding("ok", f"Connected: {describe(enrolled)}.")
    if here.project:
        yield Finding("ok", f"This folder is in {here.project}.")
    else:
        fix = "Run `watchkeep connect` if it should be."
        yield Finding("note", "This folder is not connected, so nothing is sent from it.", fix)

    servers = [_check_server(each) for each in _enrolments(here, config=config)]
    yield from servers
    if any(each.verdict == "ok" for each in servers):
        catch_up()
    yield from _check_harnesses()
    yield from _check_queue()


def _enrolments(here: Enrolment, *, config: dict[str, Any]) -> Iterator[Enrolment]:
    if here.project:
        yield here
    others = {(each["url"], each["project"]) for each in config["repositories"]}
    for url, project in sorted(others - {(here.url, here.project)}):
        # WATCHKEEP_TOKEN is meant for this folder's server, and must not go to another.
        saved = config["servers"].get(url, {}).get("token", "")
        token = token_for(url, config=config) if url == here.url else saved
        yield Enrolment(url=url, token=token, project=project, allow_messages=here.allow_messages)


def _check_server(enrolment: Enrolment) -> Finding:
    url, project = enrolment.url, enrolment.project
    try:
        with client_for(enrolment) as client:
            check_in(client=client, enrolment=enrolment)
    except Failure as failure:
        return Finding("problem", str(failure))
    except ServerError as error:
        match error:
            case Refused(status=HTTPStatus.UNAUTHORIZED):
                fix = "Run `watchkeep connect` to sign in again."
                if os.environ.get("WATCHKEEP_TOKEN"):
                    fix = "Correct or unset WATCHKEEP_TOKEN, which overrides the saved token."
                return Finding("problem", f"{url} does not accept the token.", fix)
            case Refused(status=HTTPStatus.FORBIDDEN | HTTPStatus.NOT_FOUND):
                fix = (
                    "Ask for the write role, or choose another with `watchkeep connect --project`."
                )
                return Finding("problem", f"You cannot write to {project} on {url}.", fix)
        fix = "If the server has moved, run `watchkeep connect --url ADDRESS`."
        return Finding("problem", str(error), fix)
    return Finding("ok", f"{url} answers, and accepts the token for {project}.")


def _check_harnesses() -> Iterator[Finding]:
    last_events = local_status().last_events
    findings = [
        finding
        for name, harness in known_harnesses().items()
        for finding in check_harness(as_installed(harness), last_event=last_events.get(name))
    ]
    yield from findings
    if all(finding.verdict == "note" for finding in findings):
        yield Finding("problem", "No harness has the hooks.", "Run `watchkeep connect`.")


def _check_queue() -> Iterator[Finding]:
    status = local_status()
    if status.queued:
        size = f"{counted(status.queued, noun='report')} ({status.queued_bytes:,} bytes)"
        fix = "They go when the server takes them. Run `watchkeep doctor` again to retry."
        text = f"Waiting on disk: {size}. {status.problem}".strip()
        yield Finding("problem" if status.problem else "note", text, fix)
    else:
        yield Finding("ok", "Nothing waits on disk.")
    if status.dropped:
        text = f"Dropped without being sent: {counted(status.dropped, noun='report')}."
        if status.dropped_because:
            text += f" The latest reason: {status.dropped_because}"
        yield Finding("note", text, "`watchkeep import` sends what the transcripts still hold.")

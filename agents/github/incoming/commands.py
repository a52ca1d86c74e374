"""Starts work from a comment such as `/watchkeep implement backend`."""

import re

from agents.github.commenting.answers import answer, public_reason
from agents.github.incoming.issues import hear_of_issue, key_of
from agents.github.incoming.people import can_write, person_behind
from agents.github.incoming.pulls import look_at_pull
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.managed.starting import start_managed_run
from sessions.models import RunKind
from workspaces.actor import Actor
from workspaces.errors import Refusal

# Only at the very start, which neither a quotation nor a comment of our own can be.
COMMAND = re.compile(r"/watchkeep(?=\s|$)[ \t]*(\S*)([^\n]*)(.*)", re.IGNORECASE | re.DOTALL)
ON_AN_ISSUE = (RunKind.IMPLEMENT,)
ON_A_PULL_REQUEST = (RunKind.REVIEW, RunKind.REVISE, RunKind.UPDATE)

USAGE = (
    "Watchkeep knows `/watchkeep implement` on an issue, and `/watchkeep review`, `revise` or "
    "`update` on a pull request. An agent's name may follow, and instructions on the next lines."
)
NOT_ALLOWED = (
    "Watchkeep starts work only for people with write access, whose GitHub account an admin has "
    "linked to someone who may write to the project there."
)


def hear_of_command(github: Client, issue: shapes.Issue, comment: shapes.Comment) -> None:
    author, command = comment.user, COMMAND.match(comment.body)
    if not (command and author and author.type == "User"):
        return
    person = person_behind(github.connection, author)
    if not (person and can_write(github, author)):
        # Once for each account, so that a stranger cannot make it fill a thread.
        answer(github, number=issue.number, to=f"account {author.id}", text=NOT_ALLOWED)
    elif problem := _start(github, person, issue, command=command, key=f"github {comment.id}"):
        answer(github, number=issue.number, to=f"comment {comment.id}", text=problem)


def _start(
    github: Client, person: Actor, issue: shapes.Issue, *, command: re.Match[str], key: str
) -> str | None:
    """Returns what to answer, if it did not start."""
    kind, agent, prompt = command[1].lower(), command[2].strip(), command[3]
    if kind not in (ON_A_PULL_REQUEST if issue.pull_request else ON_AN_ISSUE):
        return USAGE
    if issue.pull_request:
        look_at_pull(github, issue.number)
    else:
        hear_of_issue(github, issue)
    try:
        start_managed_run(
            actor=person,
            project=github.connection.project,
            kind=kind,
            agent=agent,
            prompt=prompt,
            pull_request=issue.number if issue.pull_request else None,
            task="" if issue.pull_request else key_of(issue.number),
            idempotency_key=key,
        )
    except Refusal as refusal:
        github.connection.note_error(refusal.message)
        return f"Watchkeep did not start this. {public_reason(refusal)}"
    return None

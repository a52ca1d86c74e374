"""What a conversation can be about.

A seed enters a briefing unreviewed, so it only points at its subject and says how to read it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

from memory.models import Note
from sessions.models import PullRequest, Session
from workspaces.errors import Conflict
from workspaces.models import Agent, Project


@dataclass(frozen=True, kw_only=True)
class Subject:
    label: str  # for people; the agent is not told it
    url: str
    seed: str
    projects: Sequence[Project]  # those from which a run can read it
    reads: PullRequest | None = None
    agent: Agent | None = None  # who is sure to be able to read it


def about_session(session: Session) -> Subject:
    if session.private:
        raise Conflict("No other run can read a private session. Resume it instead.")
    return Subject(
        label=f"Session: {session}",
        url=session.get_absolute_url(),
        seed=f"The session {session.pk} of this project, whose last entry has the seq "
        f"{session.entry_count}. Before you answer, read it with the tool "
        "`recall_session_excerpt`, from seq 1 on. `recall_sessions` finds words in it.",
        projects=[session.project],
    )


def about_pull_request(pull: PullRequest) -> Subject:
    project, is_cloned = pull.project, bool(pull.is_open and pull.branch and pull.project.remote)
    code = (
        "Your folder is a clone on its branch: read its commits with `git log` and `git show`."
        if is_cloned
        else "Your folder is not on its branch. If it was merged, `git log` may find its commits."
    )
    return Subject(
        label=f"Pull request {pull} {pull.title}".strip(),
        url=reverse("pull-request", args=[project.workspace.slug, project.slug, pull.number]),
        seed=f"Pull request {pull} of this project. {code} The tool `recall_sessions` searches "
        "the sessions that worked on it, by the names of the files that it changes.",
        projects=[project],
        reads=pull if is_cloned else None,
    )


def about_note(note: Note, *, among: Sequence[Project]) -> Subject:
    path = json.dumps(note.path, ensure_ascii=False)
    return Subject(
        label=f"Note: {note.path}",
        url=note.get_absolute_url(),
        seed=f"The note at the path {path}. Before you answer, read it with the tool `read_note`.",
        projects=[
            project
            for project in among
            if note.project_id in (None, project.pk)
            and note.client_key in ("", project.client.strip().casefold())
        ],
        agent=note.agent,
    )

"""What a conversation can be about.

A seed enters a briefing unreviewed, so it only points at its subject and says how to read it.
"""

import json
from dataclasses import dataclass

from django.urls import reverse

from memory.models import Note
from memory.models.notes import client_key_of
from sessions.models import PullRequest, Session
from workspaces.errors import Conflict
from workspaces.models import Agent, Project


@dataclass(frozen=True, kw_only=True)
class Subject:
    label: str  # for people; the agent is not told it
    url: str
    seed: str
    project_id: int | None
    client_key: str = ""
    reads: PullRequest | None = None
    agent: Agent | None = None  # who is sure to be able to read it

    def is_readable_from(self, project: Project) -> bool:
        """A run's token reaches nothing of another project, or of another client."""
        client = client_key_of(project)
        return self.project_id in (None, project.pk) and self.client_key in ("", client)


def about_session(session: Session) -> Subject:
    if session.private:
        raise Conflict("No other run can read a private session. Resume it instead.")
    return Subject(
        label=f"Session: {session}",
        url=session.get_absolute_url(),
        seed=f"The session {session.pk} of this project, whose last entry has the seq "
        f"{session.entry_count}. Before you answer, read it with the tool "
        "`recall_session_excerpt`, from seq 1 on. `recall_sessions` finds words in it.",
        project_id=session.project_id,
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
        project_id=project.pk,
        reads=pull if is_cloned else None,
    )


def about_note(note: Note) -> Subject:
    path = json.dumps(note.path, ensure_ascii=False)
    return Subject(
        label=f"Note: {note.path}",
        url=note.get_absolute_url(),
        seed=f"The note at the path {path}. Before you answer, read it with the tool `read_note`.",
        project_id=note.project_id,
        client_key=note.client_key,
        agent=note.agent,
    )

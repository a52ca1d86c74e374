"""Where a statement came from, and whether whoever made it had been told it."""

from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet

from memory.models import BriefingItem, Evidence, Memory, NoteVersion, Reason, Recall, Source
from memory.notes.learned import show_in_notes
from memory.notes.notebook import notebook_of, statements_in
from sessions.lookup import get_session
from sessions.models import Participant, PullRequest, Session, Task
from workspaces.actor import Actor
from workspaces.models import Agent, Project
from workspaces.text.secrets import mask_and_cut


@dataclass(frozen=True, kw_only=True)
class FromRun:
    """The run that made a statement. Whatever token it reports with, an agent wrote this."""

    run_id: UUID
    session: Session
    agent: Agent | None
    task: Task | None = None
    in_live_chat: bool = False  # with a person who may edit the notebook

    @property
    def task_key(self) -> str:
        return self.task.key if self.task else ""


@dataclass(frozen=True, kw_only=True)
class Citation:
    """What is known of a statement's source, besides who is calling."""

    origin: str = ""  # by default, a person's own write or what an agent learned
    evidence: str = ""
    project: Project | None = None
    session: Session | None = None
    seq: int | None = None
    pull_request: PullRequest | None = None
    path: str = ""
    line: int | None = None


def run_of_token(actor: Actor) -> FromRun | None:
    token = actor.token
    if not (token and token.run_id and token.session_id):
        return None
    session = get_session(actor, token.session_id)
    return FromRun(run_id=token.run_id, session=session, agent=token.agent, task=session.task)


def add_source(actor: Actor, memory: Memory, *, cited: Citation, run: FromRun | None) -> bool:
    """False when this run, person or file had made the statement before."""
    session = cited.session
    pull_request = cited.pull_request or (session.pull_request if session else None)
    details = {
        "origin": cited.origin,
        "user": actor.user,
        "by_member": actor.is_member(memory.workspace_id),
        "by_agent": actor.is_agent or run is not None,
        "agent": run.agent if run else None,
        "run_id": run.run_id if run else None,
        "project": cited.project or (session.project if session else memory.project),
        "session": session,
        "pull_request": pull_request,
        "task_key": run.task_key if run and not run.session.private else "",
        "workflow": session.workflow if session and run else "",
        "path": cited.path,
        "line": cited.line,
    }
    identity = (
        ("path",)
        if cited.path
        else ("run_id",)
        if run
        else ("run_id", "origin", "user", "project", "session", "pull_request")
    )
    if memory.sources.filter(**{name: details[name] for name in identity}).exists():
        return False
    is_echo = not cited.path and _may_be_an_echo(actor, memory, session)
    source = Source.objects.create(memory=memory, is_echo=is_echo, **details)
    if source.agent:
        show_in_notes(memory)
    if cited.evidence or cited.seq:
        text = mask_and_cut(cited.evidence.strip(), limit=settings.LIMITS.evidence_chars)
        Evidence.objects.create(source=source, session=session, seq=cited.seq, text=text)
    return True


def told_as(session: Session, statement: str) -> list[Memory | None]:
    """The rows by which a session was given or recalled a statement. None is a forgotten one."""
    given, recalled = _tellings(Q(pk=session.pk), statement)
    ids = {
        *given.values_list("version__memory", flat=True),
        *recalled.values_list("memory", flat=True),
    }
    rows = Memory.objects.in_bulk(ids - {None})
    return [rows.get(pk) for pk in ids]


def is_in_notebook(project: Project, session: Session | None, statement: str) -> bool:
    """Now, or when the session was given it. Another note that it was given counts too."""
    texts = [notebook_of(project).text]
    if session:
        items = BriefingItem.objects.filter(briefing__session=session, note__isnull=False)
        given = NoteVersion.objects.filter(given__in=items.exclude(reason=Reason.NAMED_NOTE))
        texts += given.values_list("text", flat=True)
    return any(statement in statements_in(text) for text in texts)


def _may_be_an_echo(actor: Actor, memory: Memory, session: Session | None) -> bool:
    """An agent's call that is tied to no session could come from any of its person's."""
    if session:
        if is_in_notebook(session.project, session, memory.statement):
            return True
        sessions = Q(pk=session.pk)
    elif actor.is_agent:
        sessions = Q(pk__in=Participant.objects.filter(user=actor.user).values("session"))
    else:
        return False
    sessions &= Q(project__workspace=memory.workspace_id)
    return any(rows.exists() for rows in _tellings(sessions, memory.statement))


def _tellings(sessions: Q, statement: str) -> tuple[QuerySet[BriefingItem], QuerySet[Recall]]:
    among = Session.objects.filter(sessions).values("pk")
    return (
        BriefingItem.objects.filter(statement=statement, briefing__session__in=among),
        Recall.objects.filter(statement=statement, session__in=among),
    )

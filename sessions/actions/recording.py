"""Records a session from outside a run: an import, or any program with a transcript."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction

from billing.actions.ledger import UsageItem, record_usage
from billing.budgets.alerts import watch_month
from sessions import live
from sessions.actions.entries import NewEntry, append_entries, screened
from sessions.actions.sessions import open_session, require_shown, set_private
from sessions.actions.work import pull_request_numbered
from sessions.costs import billed_pull_request, refile_usage
from sessions.models import Session
from sessions.models.entries import ERASED
from workspaces.access import one, require_project_role, require_user
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict, Gone, NotFound
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.roles import ProjectRole
from workspaces.text.lines import masked_line

DELETED = "This session was deleted forever, so it is not recorded again."


def record_session(*, actor: Actor, project: Project, **recording: Any) -> tuple[Session, bool]:
    """Create the person's session with a key, or append to it. Say whether it is new."""
    return record_sessions(actor=actor, project=project, recordings=[recording])[0]


def record_sessions(
    *, actor: Actor, project: Project, recordings: Sequence[dict[str, Any]]
) -> list[tuple[Session, bool]]:
    """All of them, in order, or none."""
    require_project_role(actor, project, ProjectRole.WRITE)
    recordings = [each | {"entries": screened(each["entries"])} for each in recordings]
    with transaction.atomic():
        lock(project)
        in_import = len(recordings) > 1
        recorded = [_record(actor, project, in_import=in_import, **each) for each in recordings]
        watch_month(project, added=[item for each in recordings for item in each.get("usage", ())])
        return recorded


def _record(
    actor: Actor,
    project: Project,
    *,
    in_import: bool,
    key: str,
    entries: Sequence[NewEntry],
    title: str = "",
    harness: str = "",
    pull_request: int | None = None,
    private: bool | None = None,
    usage: Sequence[UsageItem] = (),
    gaps: Mapping[str, Mapping[str, int]] | None = None,
    export_of: str = "",
) -> tuple[Session, bool]:
    if export_of:  # brought back to where it came from, it would count twice
        with suppress(NotFound):
            return one(project.sessions.visible_to(actor), pk=export_of), False
        with suppress(NotFound):
            one(project.tombstones.all(), pk=export_of)
            raise Gone(DELETED)
    user = require_user(actor)
    session, created = session_keyed(actor=actor, project=project, key=key, private=private)
    require_shown(session)
    session.harness = harness or session.harness
    describe_session(session, title=title, gaps=gaps, pull_request=pull_request)
    append_entries(session=session, user=user, entries=entries, in_import=in_import)
    session.save()
    record_usage(
        project=project,
        user=user,
        session_id=session.pk,
        pull_request=billed_pull_request(session),
        items=usage,
    )
    live.announce_change(session, "sessions")
    return session, created


def session_keyed(
    *, actor: Actor, project: Project, key: str, private: bool | None = None
) -> tuple[Session, bool]:
    """Part of a recording or of an attached run's start, so that both come to one session."""
    session = project.sessions.filter(owner=actor.user, key=key).first()
    if session is None:
        if project.tombstones.filter(owner=actor.user, key_digest=digest(key)).exists():
            raise Gone(DELETED)
        # What comes from a person's machine is not published unless they say so.
        hidden = project.public if private is None else private
        return open_session(actor=actor, project=project, key=key, private=hidden), True
    token = actor.token
    if (
        token
        and token.run_id not in (None, session.opened_by_run)
        and token.session_id != session.pk
    ):
        raise Conflict("This key names another session, which a run's token cannot change.")
    if private is not None:
        set_private(actor=actor, session=session, private=private)
    return session, False


def describe_session(
    session: Session,
    *,
    title: str = "",
    gaps: Mapping[str, Mapping[str, int]] | None = None,
    pull_request: int | None = None,
) -> None:
    """Part of a recording or a report, which saves the session."""
    if ERASED not in session.title:  # or the next upload would bring back what was erased
        session.title = masked_line(title, limit=settings.LIMITS.title_chars) or session.title
    session.gaps = {part: gap for part, gap in {**session.gaps, **(gaps or {})}.items() if gap}
    # Runs tie a session to its pull request, which may be carrying their Needs you.
    if pull_request and not (session.run_kinds and session.pull_request):
        session.pull_request = pull_request_numbered(session.project, pull_request)
        refile_usage(session)

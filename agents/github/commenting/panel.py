"""The one comment that shows a pull request's agent panel. It names no cost and no model."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.github.commenting.markers import find_marked, marker
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError
from agents.models import GitHubPull
from agents.work.panel import Panel, pull_request_panels
from workspaces.credentials import digest
from workspaces.locks import lock

NOTHING_SHARED = "**Watchkeep** has no shared session on this pull request."


def bring_up_to_date(github: Client, mirror: GitHubPull) -> None:
    """It stays due until a later look finds nothing new, so neither a crash nor a step that
    comes during the write is missed."""
    row, mark = GitHubPull.objects.filter(pk=mirror.pk), marker(github.connection, "panel")
    with transaction.atomic():
        lock(github.connection.project)
        if (current := row.select_related("pull_request").first()) is None:
            return
        pull = current.pull_request
        panel = pull_request_panels([pull], viewer=None)[pull.pk]
        text = f"{mark}\n{_text(panel)}"
        if digest(text) == current.comment_digest or not (panel.run or current.comment_id):
            row.update(comment_due_at=None)
            return
    comment_id = _write(github, number=pull.number, known=current.comment_id, mark=mark, text=text)
    row.update(comment_id=comment_id, comment_digest=digest(text), comment_due_at=timezone.now())


def _write(github: Client, *, number: int, known: int | None, mark: str, text: str) -> int:
    if known:
        try:
            return github.send(shapes.Thing, "PATCH", f"issues/comments/{known}", body=text).id
        except GitHubError as error:
            if not error.is_missing:
                raise
    if found := find_marked(github, number=number, mark=mark):  # made just before a crash
        return github.send(shapes.Thing, "PATCH", f"issues/comments/{found.id}", body=text).id
    return github.send(shapes.Thing, "POST", f"issues/{number}/comments", body=text).id


def _text(panel: Panel) -> str:
    if panel.run is None:
        return NOTHING_SHARED
    facts = {
        "Agent": panel.agent and _literal(panel.agent),
        "Current step": panel.current_step and _literal(panel.current_step),
        "Time": _roughly(panel.elapsed),
    }
    stage = f"{panel.label} ({panel.revision})" if panel.revision else panel.label
    session = settings.PUBLIC_URL + panel.run.session.get_absolute_url()
    lines = "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
    return f"**Watchkeep: {stage}**\n\n{lines}\n\n[Open the session]({session})"


def _roughly(elapsed: timedelta) -> str:
    """Seconds would make every look a change."""
    hours, minutes = divmod(elapsed // timedelta(minutes=1), 60)
    return (
        f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else "under a minute"
    )


def _literal(text: str) -> str:
    """In a code span, GitHub makes no mention, link, reference or markup of it."""
    return "` " + " ".join(text.replace("`", "'").split()) + " `"

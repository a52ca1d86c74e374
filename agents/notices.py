"""Tells a workspace's webhook that work needs a person."""

from typing import Any

from django.conf import settings
from django.urls import reverse

from agents.models import Run
from billing.webhooks import slack
from billing.webhooks.outbox import notify


def send_needs_you(run: Run) -> None:
    """Part of a Stop or a hold. Anyone may read the channel, so no title or prompt goes there."""
    workspace = run.project.workspace
    data: dict[str, Any]
    if run.session.private:
        owner = run.session.owner.username
        page = reverse("needs-you", args=[workspace.slug])
        text, data = f"Something private needs {slack.plain(owner)}.", {"user": owner}
    else:
        page = run.get_absolute_url()
        text, data = _what_happened(run), _facts(run)
    notify(
        workspace,
        event="needs_you",
        text=f"{text} {slack.link(page)}",
        data=data | {"private": run.session.private, "url": settings.PUBLIC_URL + page},
    )


def _what_happened(run: Run) -> str:
    which = f"{slack.plain(run.user)}'s run in {slack.plain(run.project)}"
    if run.pull_request:
        which += f", on pull request {run.pull_request.number},"
    if run.held_at:
        return f"Needs you: Watchkeep cannot go on from {which.rstrip(',')}."
    if run.over_budget:
        return f"Needs you: {which} reached its budget and was asked to stop."
    return f"Needs you: {slack.plain(run.stopped_by or 'Someone')} asked {which} to stop."


def _facts(run: Run) -> dict[str, Any]:
    return {
        "user": run.user.username,
        "project": run.project.slug,
        "session": str(run.session_id),
        "run": str(run.pk),
        "pull_request": run.pull_request.number if run.pull_request else None,
        "stopped_by": run.stopped_by.username if run.stopped_by else None,
        "over_budget": run.over_budget,
    }

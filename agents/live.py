"""Tells those who follow a run: open pages, and the comment on its pull request."""

from django.template.loader import render_to_string

from agents.github.comments import refresh_soon
from agents.models import Run
from billing.totals import run_total
from sessions import live


def announce_change(run: Run) -> None:
    """A run came, went or changed what can be done to it: pages read themselves again."""
    live.announce_change(run.session, "runs", "sessions")
    _tell_github(run)


def announce_progress(run: Run) -> None:
    """Send the run's row itself, so that a step costs the same for any number of watchers."""

    def event(for_members: bool) -> dict[str, object]:
        usage = run_total(run.pk) if for_members else None
        row = render_to_string("agents/run_summary.html", {"run": run, "usage": usage})
        return {"topics": [str(run.session_id)], "run": str(run.pk), "html": row}

    live.announce(run.session, event)
    _tell_github(run)


def _tell_github(run: Run) -> None:
    if run.pull_request_id and not run.session.private:
        refresh_soon(run.pull_request)

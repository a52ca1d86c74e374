"""Ties an attached session to the pull request of its branch, whichever is heard of first."""

from datetime import datetime, timedelta

from django.utils import timezone

from agents.github.comments import refresh_soon
from agents.models import GitHubPull, Origin, Run
from sessions import live
from sessions.costs import refile_usage
from sessions.models import PullRequest, Session
from sessions.models.work import FINISHED

RECENT = timedelta(days=7)  # branch names are used again


def match_run(run: Run, *, branch: str | None) -> None:
    """Part of a report that names a branch. The report saves the run."""
    if not branch or run.origin != Origin.ATTACHED or run.session.pull_request_id:
        return
    mirrors = GitHubPull.objects.filter(
        connection__project=run.project_id, pull_request__branch=branch
    )
    mirrors = mirrors.exclude(pull_request__state__in=FINISHED)
    mirrors = mirrors.exclude(connection__default_branch=branch)
    if mirror := mirrors.select_related("pull_request").order_by("pull_request__number").last():
        _tie(run.session, mirror.pull_request)
        run.pull_request = mirror.pull_request


def match_sessions(pull: PullRequest, *, closed_at: datetime | None) -> None:
    """Part of hearing of a pull request, whose `branch` is never the default one."""
    if not pull.branch:
        return
    sessions = pull.project.sessions.filter(
        pull_request=None,
        archived_at=None,
        last_activity_at__gte=timezone.now() - RECENT,
        started_at__lte=closed_at or timezone.now(),
        diagnostics__branch__isnull=False,
        pk__in=pull.project.runs.filter(origin=Origin.ATTACHED).values("session"),
    )
    for session in sessions:
        # Compared here, as SQLite's JSON would take a branch named 42 or true for a value.
        if session.diagnostics["branch"] == pull.branch:
            _tie(session, pull)


def _tie(session: Session, pull: PullRequest) -> None:
    session.pull_request = pull
    session.save(update_fields=["pull_request"])
    session.runs.filter(pull_request=None).update(pull_request=pull)
    refile_usage(session)
    live.announce_change(session, "sessions", "runs")
    if not session.private:
        refresh_soon(pull)

import pytest
from django.utils import timezone

from agents.managed.starting import start_managed_run
from agents.models import Diff, Pipeline, Run
from sessions.models import PullRequest
from workspaces.models import Agent, Project

HEAD = "a1" * 20
PAGES = "/p/acme/web"


@pytest.fixture
def team(cast, settings):
    """The cast, with a project and an agent that managed runs can be queued for."""
    settings.SANDBOX = False
    Project.objects.update(remote="https://git.example.com/acme/web.git")
    Agent.objects.update(command=["scripted-agent"], instructions="Keep commits small.")
    cast.web.refresh_from_db()
    cast.docs.refresh_from_db()
    return cast


@pytest.fixture
def pull(team):
    return open_pull(team, 7)


def open_pull(team, number, **fields):
    usual = {"title": "Round totals", "branch": f"work-{number}", "base": "main", "head": HEAD}
    made = PullRequest.objects.create(
        project=team.web, number=number, **(usual | {"state": "ready"} | fields)
    )
    Pipeline.objects.create(pull_request=made, agent=Agent.objects.get(name="backend"))
    return made


def queue(team, kind, **wish):
    return start_managed_run(actor=team.member.actor, project=team.web, kind=kind, **wish)[0]


def advance(run, status="running", **fields):
    """What a worker would have made of it."""
    ended_at = None if status == "running" else timezone.now()
    Run.objects.filter(pk=run.pk).update(status=status, ended_at=ended_at, **fields)
    run.refresh_from_db()
    return run


def hold(run, reason):
    PullRequest.objects.filter(pk=run.pull_request_id).update(needs_you=True)
    return advance(run, "failed", held_at=timezone.now(), reason=reason)


def keep_diff(pull, text, files, **fields):
    counted = [{"path": path, "added": 1, "removed": 1} for path in files]
    return Diff.objects.create(
        pull_request=pull, **({"head": pull.head, "text": text, "files": counted} | fields)
    )

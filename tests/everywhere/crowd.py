"""Adds a row to every list in acme and its project web. No two rows share what they point at.

Rows go straight into the database, because the actions would take ten times as long.
"""

from django.utils import timezone

from agents.models import MessageState, Run, Status
from billing.models import Pricing, Usage
from billing.usage.sums import adjust_sums
from sessions.models import EntryKind
from tests.everywhere.crowd_of_history import add_history
from tests.everywhere.crowd_of_knowledge import add_knowledge
from tests.everywhere.crowd_of_notes import add_notes
from tests.everywhere.crowd_of_work import add_work
from tests.everywhere.executions import add_to_crowd
from workspaces.actions.invitations import invite_collaborator
from workspaces.actions.tokens import create_token
from workspaces.actor import SYSTEM
from workspaces.models import User
from workspaces.roles import ProjectRole, WorkspaceRole


def add_rows(world, numbers):
    """The world's first run and session grow too, since they have pages of their own."""
    cast = world.cast
    first_run = Run.objects.get(pk=world.runs["web run"]["id"])
    for n in numbers:
        user, project = _add_member_and_project(cast, n)
        agent = cast.acme.agents.create(name=f"agent-{n}", memory_on=n % 2)
        in_web = _add_run(n, _add_session(n, cast.web, user), user, agent)
        _add_run(n, _add_session(n, project, user), user, agent)
        _add_machine(n, _add_run(n, first_run.session, user, agent), in_web)
        _add_progress(100 + n, first_run, user)
        first_run.permissions.create(title=f"Call {n}", options=[], answered_by=user)
        add_knowledge(world, n, run=in_web, project=project, given_to=first_run)
        archive = _add_session(100 + n, cast.web, user, archived_at=timezone.now(), assignee=user)
        add_history(world, n, run=in_web, archive=archive, first_session=first_run.session)
        add_work(world, n, run=in_web, first_run=first_run)
        add_notes(world, n, run=in_web, project=project)
        add_to_crowd(world, n, run=in_web)


def _add_member_and_project(cast, n):
    member, guest = (User.objects.create(username=f"{name}-{n}") for name in ("member", "guest"))
    project = cast.acme.projects.create(slug=f"project-{n}", name=f"Project {n}", public=True)
    cast.acme.memberships.create(user=member, role=WorkspaceRole.MEMBER)
    permission = cast.web.grants.earliest("pk").permission_id
    cast.web.grants.create(user=member, permission_id=permission)
    project.grants.create(user=guest, permission_id=permission)
    create_token(actor=SYSTEM, user=cast.admin.user, name=f"token-{n}", kind="agent")
    invite_collaborator(actor=cast.admin.actor, project=cast.web, role=ProjectRole.READ)
    return member, project


def _add_session(n, project, user, **fields):
    return project.sessions.create(
        owner=user,
        first_prompt=f"Job {n}",
        gaps={"main": {"unknown rows": 1}},
        task=project.tasks.create(key=f"WEB-{n}"),
        pull_request=project.pull_requests.create(number=100 + n, needs_you=True),
        **fields,
    )


def _add_run(n, session, user, agent):
    """In turn running, stopped, and stopping."""
    now = timezone.now()
    stop = {"stopped_by": user, "stop_requested_at": now}
    state = [{}, {**stop, "status": Status.STOPPED, "ended_at": now}, stop][n % 3]
    about = {"project": session.project, "user": user, "agent": agent}
    run = session.runs.create(
        **about | {"status": Status.RUNNING} | state,
        briefing=session.briefings.create(),
        task=session.task,
        pull_request=session.pull_request,
        kind="revise",
        model=f"model-{n}",
        step_count=1,
    )
    counts = dict.fromkeys(["input", "cache_write", "cache_write_1h", "cache_read", "output"], 10)
    line = Usage.objects.create(
        **about | counts,
        session_id=session.pk,
        run_id=run.pk,
        pull_request=session.pull_request.number,
        key="first",
        model=run.model,
        at=now,
        cost_usd=n,
        pricing=Pricing.REPORTED,
    )
    adjust_sums(project_id=line.project_id, added=[line], removed=[])
    _add_progress(1000 + n, run, user)
    return run


def _add_machine(n, *runs):
    user = runs[0].user
    token, _ = create_token(actor=SYSTEM, user=user, name="connector", kind="agent")
    machine = runs[0].project.workspace.machines.create(
        user=user, key="k", name=f"machine-{n}", token=token, harnesses={"codex": {}}
    )
    attached = Run.objects.filter(pk__in=[run.pk for run in runs])
    attached.update(origin="attached", harness="claude", machine=machine)


def _add_progress(n, run, user):
    session, now = run.session, timezone.now()
    run.steps.create(number=n, at=now, text=f"Step {n}")
    run.sent.create(session=session, carrier=run, sender=user, state=MessageState.QUEUED, text="Hi")
    session.entries.create(
        user=user, seq=n, run_id=run.pk, at=now, kind=EntryKind.values[n % 6], text="Hi"
    )

"""Makes the sample workspace, through the same actions as everything else."""

from datetime import timedelta

from django.core.management import CommandError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from agents.actions.reporting import report
from agents.actions.starting import start_run
from agents.api.serializers import ReportSerializer
from agents.demo.knowledge import write_knowledge
from agents.demo.script import MODEL, Job, reports
from agents.demo.work import HISTORY
from agents.models import Run
from billing.actions.ledger import amend_usage
from billing.models import Usage
from sessions.actions.work import describe_pull_request
from workspaces.actions.agents import create_agent
from workspaces.actions.members import set_member
from workspaces.actions.projects import create_project
from workspaces.actions.tokens import create_token, revoke_token
from workspaces.actions.users import ensure_user
from workspaces.actions.workspaces import create_workspace
from workspaces.actor import SYSTEM, Actor
from workspaces.models import MemoryPolicy, Project, TokenKind, User, Workspace
from workspaces.roles import WorkspaceRole

SLUG = "sample"
USERNAME = "sample-script"


@transaction.atomic
def prepare_sample() -> tuple[Workspace, str]:
    """The sample, made if it is missing, and a new agent token for its scripts."""
    user = ensure_user(actor=SYSTEM, username=USERNAME)
    workspace = Workspace.objects.filter(slug=SLUG).first() or _create(user)
    if not workspace.is_sample:
        raise CommandError(f"The demo needs the short name {SLUG!r}, which a real workspace has.")
    for operator in User.objects.filter(is_superuser=True):
        set_member(actor=SYSTEM, workspace=workspace, user=operator, role=WorkspaceRole.ADMIN)
    for token in user.tokens.usable().filter(run_id=None):
        revoke_token(actor=SYSTEM, token=token)
    return workspace, create_token(actor=SYSTEM, user=user, name="demo", kind=TokenKind.AGENT)[1]


def end_scripted_runs() -> None:
    """The scripts of an earlier start ended with its process."""
    scripted = Run.objects.filter(project__workspace__is_sample=True, user__username=USERNAME)
    for run in scripted.under_way():
        report(actor=SYSTEM, run=run, steps=["The server was restarted"], status="failed")


def _create(user: User) -> Workspace:
    workspace = create_workspace(
        actor=SYSTEM,
        slug=SLUG,
        name="Sample team",
        memory_policy=MemoryPolicy.MANUAL,  # the scripts repeat, and would corroborate themselves
        is_sample=True,
    )
    set_member(actor=SYSTEM, workspace=workspace, user=user, role=WorkspaceRole.MEMBER)
    projects = {
        slug: create_project(actor=SYSTEM, workspace=workspace, slug=slug, name=slug.title())
        for slug in ("shop", "payments")
    }
    for name in ("backend", "frontend", "reviewer"):
        create_agent(actor=SYSTEM, workspace=workspace, name=name, role=name)

    actor = Actor(user)
    write_knowledge(actor, projects)
    for days, number, state, job in HISTORY:
        run = _replay(actor, project=projects[job.project], job=job, pull_request=number)
        describe_pull_request(
            actor=actor, project=run.project, number=number, title=str(run.session), state=state
        )
        _backdate(run, age=timedelta(days=days), took=timedelta(seconds=47 * len(job.moves)))
    return workspace


def _replay(actor: Actor, *, project: Project, job: Job, pull_request: int) -> Run:
    run = start_run(
        actor=actor,
        project=project,
        kind=job.kind,
        prompt=job.prompt,
        agent=job.agent,
        model=MODEL,
        pull_request=pull_request,
    ).run
    for body in reports(job):
        checked = ReportSerializer(data=body)
        checked.is_valid(raise_exception=True)
        report(actor=actor, run=run, **checked.validated_data)
    return run


def _backdate(run: Run, *, age: timedelta, took: timedelta) -> None:
    """No action makes history, so this alone writes rows itself."""
    ended = timezone.now() - age
    Run.objects.filter(pk=run.pk).update(
        started_at=ended - took, last_contact_at=ended, ended_at=ended
    )
    run.steps.update(at=ended)
    run.session.entries.filter(run_id=run.pk).update(at=F("at") - age)
    amend_usage(project=run.project, rows=Usage.objects.filter(run_id=run.pk), at=ended)
    run.session.refresh_from_db()
    run.session.started_at = min(run.session.started_at, ended - took)
    run.session.last_activity_at = ended
    run.session.save()

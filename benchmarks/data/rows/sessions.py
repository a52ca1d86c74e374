"""Sessions, each with one run, and the tasks and pull requests that they are about."""

import random
from datetime import datetime, timedelta

from django.utils import timezone

from agents.models import Origin, Pipeline, Run, Status
from benchmarks.data.team import ENTRIES_PER_SESSION, PROJECTS
from benchmarks.data.words import Writer
from memory.models import Briefing
from sessions.models import Participant, PullRequest, RunKind, Session, Task
from workspaces.models import Agent, Project, User, Workspace

MODELS = ["claude-sonnet-4-5", "claude-opus-4-1", "gpt-5", "homemade"]
RECENT = 1_200  # sessions, among which some work still waits for a person
UNDER_WAY = 10

chance, writer = random.Random(1), Writer(seed=1)


def store(workspace: Workspace, *, numbers: range, of: int) -> list[Run]:
    projects = [workspace.projects.get(slug=slug) for slug in PROJECTS]
    people, agents = list(User.objects.order_by("pk")), list(workspace.agents.order_by("pk"))
    busiest, now = User.objects.get(username="dev"), timezone.now()
    runs = []
    for number, size in zip(numbers, _sizes(len(numbers)), strict=True):
        session = _session(
            project=chance.choices(projects, list(PROJECTS.values()))[0],
            owner=busiest if chance.random() < 0.15 else chance.choice(people),
            number=number + 1,
            size=size,
            start=now - timedelta(days=365 * (1 - number / of), hours=1),
            is_recent=of - number <= RECENT,
        )
        runs.append(_run(session, agent=chance.choice(agents), goes_on=of - number <= UNDER_WAY))

    sessions = [run.session for run in runs]
    pulls = [run.pull_request for run in runs if run.pull_request]
    Task.objects.bulk_create(run.task for run in runs if run.task)
    PullRequest.objects.bulk_create(pulls)
    Pipeline.objects.bulk_create(Pipeline(pull_request=pull) for pull in pulls)
    Session.objects.bulk_create(sessions)
    Participant.objects.bulk_create(Participant(session=s, user=s.owner) for s in sessions)
    Briefing.objects.bulk_create(run.briefing for run in runs)
    return Run.objects.bulk_create(runs)


def _sizes(count: int) -> list[int]:
    """Most are short and a few are long, with an exact mean."""
    weights = [chance.lognormvariate(0, 1) for _ in range(count)]
    sizes = [1] * count
    for place in chance.choices(range(count), weights, k=(ENTRIES_PER_SESSION - 1) * count):
        sizes[place] += 1
    return sizes


def _session(
    *, project: Project, owner: User, number: int, size: int, start: datetime, is_recent: bool
) -> Session:
    end = start + timedelta(seconds=10 * size)
    archived_at = end + timedelta(days=90)
    session = Session(
        project=project,
        owner=owner,
        key=f"claude:{number}",
        harness="claude",
        title=writer.words(6)[:200],
        first_prompt=writer.words(20),
        private=number % 20 == 0,
        needs_you=is_recent and number % 15 == 1,
        started_at=start,
        last_activity_at=end,
        archived_at=archived_at if number % 2 and archived_at < timezone.now() else None,
        entry_count=size,
        tool_calls=size // 3,
        run_kinds=RunKind.CHAT if number % 7 == 2 else RunKind.IMPLEMENT,
    )
    if number % 3 == 0:
        is_open = number % 24 == 0 or (is_recent and number % 2 == 0)
        session.task = Task(
            project=project,
            key=f"{project.slug.upper()}-{number // 3}",
            title=session.title,
            done_at=None if is_open else end,
        )
        session.pull_request = PullRequest(
            project=project,
            number=number // 3,
            title=session.title,
            branch=f"task-{number // 3}",
            head=f"{chance.getrandbits(160):040x}",
            task=session.task,
            state="ready" if is_open and is_recent else "merged",
        )
    return session


def _run(session: Session, *, agent: Agent, goes_on: bool) -> Run:
    is_stopped = session.needs_you or chance.random() < 0.05
    is_managed = session.run_kinds == RunKind.CHAT and not goes_on
    return Run(
        project=session.project,
        session=session,
        briefing=Briefing(session=session),
        user=session.owner,
        agent=agent,
        task=session.task,
        pull_request=session.pull_request,
        origin=Origin.MANAGED if is_managed else Origin.REPORTED,
        kind=session.run_kinds,
        model=chance.choice(MODELS),
        status=Status.RUNNING if goes_on else Status.STOPPED if is_stopped else Status.DONE,
        stop_requested_at=session.last_activity_at if is_stopped else None,
        prompt=session.first_prompt,
        started_at=session.started_at,
        last_contact_at=session.last_activity_at,
        ended_at=None if goes_on else session.last_activity_at,
    )

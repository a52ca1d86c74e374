"""Writes the rows of `search_data`, in a process that has Django set up on its database."""

import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import cycle, islice

from django.db import connection, transaction
from django.utils import timezone

from agents.models import Run, Status
from benchmarks.search_data import PROJECTS, Writer
from billing.actions.ledger import UsageItem, record_usage
from memory.models import Briefing
from sessions.models import Entry, Participant, PullRequest, Session
from sessions.search import tokens
from sessions.search.index import entries_changed
from workspaces.inserting import insert_rows
from workspaces.models import Agent, Project, User

TURN = ["prompt", "thinking", *["tool_call", "tool_result"] * 4, "message"]
USUAL_WORDS = {"prompt": 20, "thinking": 30, "tool_call": 8, "tool_result": 45, "message": 30}
MODELS = ["claude-sonnet-4-5", "claude-opus-4-1", "gpt-5", "homemade"]
SESSIONS_AT_ONCE = 100

chance = random.Random(1)
writer = Writer(seed=1)


def store(entries: int, *, indexed: bool) -> None:
    # Neither changes what is stored. They spend memory that a server would not, to save minutes.
    tokens._cached = cache(tokens._hashed)
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -500000")
    projects = [Project.objects.get(slug=slug) for slug in PROJECTS]
    people, agents = list(User.objects.order_by("pk")), list(Agent.objects.order_by("pk"))
    sizes, now = list(_sizes(entries)), timezone.now()
    for first in range(0, len(sizes), SESSIONS_AT_ONCE):
        with transaction.atomic():
            for number in range(first, min(first + SESSIONS_AT_ONCE, len(sizes))):
                session = _session(
                    project=chance.choices(projects, list(PROJECTS.values()))[0],
                    owner=chance.choice(people),
                    number=number + 1,
                    size=sizes[number],
                    start=now - timedelta(days=365 * (1 - number / len(sizes)), hours=6),
                )
                insert_rows(list(_entries(session, _run(session, chance.choice(agents)))))
                if indexed:
                    entries_changed(list(session.entries.values_list("pk", flat=True)))
    if connection.vendor == "postgresql":  # as autovacuum would have, over the year
        connection.cursor().execute("VACUUM ANALYZE")


def _sizes(entries: int) -> Iterator[int]:
    while entries:
        size = min(entries, 2_000, 1 + int(60 * chance.lognormvariate(0, 1)))
        entries -= size
        yield size


def _session(*, project: Project, owner: User, number: int, size: int, start: datetime) -> Session:
    end = start + timedelta(seconds=10 * size)
    archived_at = end + timedelta(days=90)
    session = Session.objects.create(
        project=project,
        owner=owner,
        key=f"claude:{number}",
        harness="claude",
        title=writer.words(6)[:200],
        first_prompt=writer.words(20),
        pull_request=PullRequest.objects.create(project=project, number=number, state="merged")
        if number % 3 == 0
        else None,
        private=number % 20 == 0,
        started_at=start,
        last_activity_at=end,
        archived_at=archived_at if number % 2 and archived_at < timezone.now() else None,
        entry_count=size,
        tool_calls=list(islice(cycle(TURN), size)).count("tool_call"),
        run_kinds="implement",
    )
    Participant.objects.create(session=session, user=owner)
    return session


def _run(session: Session, agent: Agent) -> Run:
    run = Run.objects.create(
        project=session.project,
        session=session,
        briefing=Briefing.objects.create(session=session),
        user=session.owner,
        agent=agent,
        pull_request=session.pull_request,
        kind="implement",
        model=chance.choice(MODELS),
        status=Status.DONE,
        prompt=session.first_prompt,
        started_at=session.started_at,
        last_contact_at=session.last_activity_at,
        ended_at=session.last_activity_at,
    )
    requests = [
        UsageItem(
            key=str(number),
            model=run.model,
            input=chance.randint(1, 2_000),
            cache_read=chance.randint(10_000, 150_000),
            output=chance.randint(20, 900),
            at=session.started_at + timedelta(seconds=10 * number),
        )
        for number in range(0, session.entry_count, 10)
    ]
    is_named = session.pull_request and not session.private
    record_usage(
        project=session.project,
        user=session.owner,
        session_id=session.pk,
        run_id=run.pk,
        agent=agent,
        pull_request=session.pull_request.number if is_named else None,
        items=requests,
    )
    return run


def _entries(session: Session, run: Run) -> Iterator[Entry]:
    for seq, kind in zip(range(1, session.entry_count + 1), cycle(TURN)):
        text = writer.about(USUAL_WORDS[kind])
        yield Entry(
            session_id=session.pk,
            seq=seq,
            key=str(seq),
            user_id=session.owner_id,
            run_id=run.pk,
            kind=kind,
            at=session.started_at + timedelta(seconds=10 * seq),
            tool="Bash" if kind.startswith("tool") else "",
            text=json.dumps({"command": text}) if kind == "tool_call" else text,
        )

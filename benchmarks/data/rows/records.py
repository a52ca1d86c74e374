"""What runs leave behind: usage, alerts, the journal, spent tokens, workflows' executions."""

import random
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from agents.models import Execution, Node, Run
from billing.models import Alert, Pricing, Usage
from billing.usage.sums import adjust_sums
from workspaces.inserting import insert_rows
from workspaces.models import JournalEntry, Token, Workspace

LINES_PER_RUN = 6
ACTIONS = ["session.opened", "run.started", "run.ended"]

chance = random.Random(6)


def store(workspace: Workspace, *, runs: list[Run]) -> None:
    for project_id in sorted({run.project_id for run in runs}):
        lines = [line for run in runs if run.project_id == project_id for line in _usage(run)]
        insert_rows(lines)
        adjust_sums(project_id=project_id, added=lines, removed=[])
    JournalEntry.objects.bulk_create(_journal_entry(workspace, r, a) for r in runs for a in ACTIONS)
    Token.objects.bulk_create(map(_token, runs))
    Alert.objects.bulk_create(_alert(workspace, run) for run in runs[::50])
    steps = runs[1::25]
    executions = Execution.objects.bulk_create(map(_execution, steps))
    Node.objects.bulk_create(
        Node(execution=execution, name="audit", prompt=run.prompt, run=run)
        for execution, run in zip(executions, steps, strict=True)
    )


def _usage(run: Run) -> Iterator[Usage]:
    is_priced = run.model != "homemade"
    is_named = run.pull_request and not run.session.private
    for number in range(LINES_PER_RUN):
        yield Usage(
            project_id=run.project_id,
            user_id=run.user_id,
            agent_id=run.agent_id,
            session_id=run.session_id,
            run_id=run.pk,
            pull_request=run.pull_request.number if is_named else None,
            key=str(number),
            at=run.started_at + timedelta(seconds=number),
            model=run.model,
            input=chance.randint(1, 2_000),
            cache_write=0,
            cache_write_1h=0,
            cache_read=chance.randint(10_000, 150_000),
            output=chance.randint(20, 900),
            cost_usd=Decimal(chance.randint(1, 100)) / 1_000 if is_priced else None,
            pricing=Pricing.REPORTED if is_priced else Pricing.UNPRICED,
        )


def _journal_entry(workspace: Workspace, run: Run, action: str) -> JournalEntry:
    return JournalEntry(
        workspace_id=workspace.pk,
        user_id=run.user_id,
        action=action,
        target_type="run",
        target_id=str(run.pk),
    )


def _token(run: Run) -> Token:
    return Token(
        user_id=run.user_id,
        kind="run",
        name="run",
        digest=f"{chance.getrandbits(256):064x}",
        ending="made",
        project_id=run.project_id,
        run_id=run.pk,
        session_id=run.session_id,
        run_ended=run.ended_at is not None,
    )


def _alert(workspace: Workspace, run: Run) -> Alert:
    return Alert(
        workspace=workspace,
        project=run.project,
        kind="run",
        subject=str(run.pk),
        session_id=run.session_id,
        run_id=run.pk,
        percent=100,
        cap_usd=5,
        spent_usd=6,
        created_at=run.started_at,
    )


def _execution(run: Run) -> Execution:
    return Execution(
        project=run.project,
        session=run.session,
        name="audit",
        user=run.user,
        started_at=run.started_at,
    )

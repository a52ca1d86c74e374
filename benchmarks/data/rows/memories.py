"""What runs learned and decided. The larger year nearly fills the scopes of web and acme."""

from collections.abc import Iterator

from agents.models import Run
from benchmarks.data.words import Writer
from memory.models import Decision, DecisionStatus, Memory, Origin, Source, Status, Version
from memory.statements import statement_key
from workspaces.models import Workspace

writer = Writer(seed=7)


def store(workspace: Workspace, *, runs: list[Run]) -> None:
    shared = [run for run in runs if not run.session.private]
    pairs = list(_memories(workspace, runs=shared))
    memories = Memory.objects.bulk_create(memory for memory, _ in pairs)
    Version.objects.bulk_create(
        Version(memory=each, number=1, kind=each.kind, text=each.text) for each in memories
    )
    Source.objects.bulk_create(_source(memory, run) for memory, run in pairs)
    Decision.objects.bulk_create(_decision(run) for run in shared[::20])


def _memories(workspace: Workspace, *, runs: list[Run]) -> Iterator[tuple[Memory, Run]]:
    sorts = [
        (runs[::50], {"status": Status.KEPT}),
        (runs[1::50], {"status": Status.CANDIDATE}),
        (runs[2::95], {"status": Status.KEPT, "project": None}),
        (runs[3::95], {"status": Status.CANDIDATE, "project": None}),
        (runs[4::25], {"status": Status.DISMISSED}),
        (runs[5::50], {"status": Status.DISMISSED, "project": None}),
        (runs[6::10], {"status": Status.EVIDENCE_ONLY, "origin": Origin.SUMMARY}),
    ]
    for some, fields in sorts:
        for run in some:
            text = writer.words(14)
            memory = Memory(
                **{"project": run.project, "origin": Origin.LEARNED} | fields,
                workspace=workspace,
                session=run.session if fields.get("origin") == Origin.SUMMARY else None,
                version=1,
                kind="fact",
                text=text,
                statement=statement_key(text),
                created_at=run.started_at,
                verified_at=run.started_at,
            )
            yield memory, run


def _source(memory: Memory, run: Run) -> Source:
    return Source(
        memory=memory,
        origin=memory.origin,
        user=run.user,
        by_member=True,
        by_agent=True,
        agent=run.agent,
        project=run.project,
        session=run.session,
        run_id=run.pk,
    )


def _decision(run: Run) -> Decision:
    number = int(run.session.key.partition(":")[2])
    return Decision(
        project=run.project,
        number=number,
        status=DecisionStatus.PROPOSED if number % 3 == 0 else DecisionStatus.SUPERSEDED,
        title=writer.words(6)[:200],
        decision=writer.words(30),
        author=run.user,
    )

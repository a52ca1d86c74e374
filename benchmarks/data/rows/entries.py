"""The sessions' transcripts, and their place in the search index."""

import json
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cache, partial
from itertools import cycle

from django.db.models import Max

from agents.models import Run
from benchmarks.data.words import Writer
from sessions.models import Entry
from sessions.search import index
from sessions.search.tokens import tokens_of
from workspaces.inserting import insert_rows

TURN = ["prompt", "thinking", *["tool_call", "tool_result"] * 4, "message"]
USUAL_WORDS = {"prompt": 20, "thinking": 30, "tool_call": 8, "tool_result": 45, "message": 30}

writer = Writer(seed=5)


def store(runs: list[Run]) -> None:
    entries, tokens = zip(*(pair for run in runs for pair in _transcript(run)), strict=True)
    before = Entry.objects.aggregate(last=Max("pk", default=0))["last"]
    insert_rows(entries)
    ids = Entry.objects.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)
    index._store(list(zip(ids, tokens, strict=True)))


def _transcript(run: Run) -> Iterator[tuple[Entry, str]]:
    session, hashed = run.session, _hasher(run.project_id)
    for seq, kind in zip(range(1, session.entry_count + 1), cycle(TURN)):
        words = writer.about(USUAL_WORDS[kind])
        text = " ".join(words)
        entry = Entry(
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
        yield entry, " ".join(filter(None, map(hashed, words)))


@cache
def _hasher(project_id: int) -> Callable[[str], str]:
    """It remembers every word, which a server would not spend the memory on."""
    return cache(partial(tokens_of, project_id=project_id))

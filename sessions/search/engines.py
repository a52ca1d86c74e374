"""The one question that the database's full-text index answers: who holds these tokens?"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import Max, Min, QuerySet
from django.db.models.expressions import RawSQL

from sessions.models import Entry, IndexedEntry
from sessions.search.tokens import token

LARGEST_ID = 2**63 - 1
STRETCH = 2048  # ids. PostgreSQL's index has this figure too.
MOST_STRETCHES = 128  # in one query, which compares each holder with all of them
MOST_GROWTH = 16  # since a few stretches say little about the rest
BATCHES = 3

Run = tuple[str, ...]  # terms that stand side by side
Choices = list[list[list[str]]]  # the tokens of each run, as each project spells them


class Engine(ABC):
    """Searches only `among`, so that what is hidden or filtered out uses up no limit."""

    entry_id: str

    def __init__(self, *, among: QuerySet[Entry], projects: Sequence[int], is_few: bool) -> None:
        this_one = among.filter(pk=RawSQL(self.entry_id, ())).order_by().values("pk")  # noqa: S611
        self.is_among, self.among_values = this_one.query.sql_with_params()
        self.projects, self.ends = projects, {"first": 0, "last": LARGEST_ID}
        self.is_few = is_few
        if is_few:  # finding where they lie spares reading the rest of a common word's holders
            self.ends = among.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))

    def newest(self, runs: Sequence[Run], *, limit: int) -> list[int]:
        """The ids of the latest entries that hold every run."""
        source, values = self.holding(self._spelled(runs))
        return _ids(
            f"SELECT {self.entry_id} FROM {source} AND EXISTS ({self.is_among}) "  # noqa: S608
            f"AND {self.entry_id} BETWEEN %s AND %s ORDER BY {self.entry_id} DESC LIMIT %s",
            [*values, *self.among_values, self.ends["first"], self.ends["last"], limit],
        )

    def _spelled(self, runs: Sequence[Run]) -> Choices:
        return [
            [[token(term, project) for term in run] for run in runs] for project in self.projects
        ]

    @abstractmethod
    def holding(self, choices: Choices) -> tuple[str, list[Any]]:
        """A table and a condition, for the rows that hold all the runs of any one choice."""


class Fts5(Engine):
    entry_id = "agent_sessions_fts.rowid"

    def holding(self, choices: Choices) -> tuple[str, list[Any]]:
        match = " OR ".join(" AND ".join(map(" + ".join, runs)) for runs in choices)
        return "agent_sessions_fts WHERE agent_sessions_fts MATCH %s", [match]


class Gin(Engine):
    """GIN gives holders in no order. So the index also has the stretch of ids that each entry lies
    in, and the latest stretches are asked first.

    A tsvector forgets positions in a long text, so the order of terms is checked in the tokens.
    """

    entry_id = "hit.entry_id"

    def newest(self, runs: Sequence[Run], *, limit: int) -> list[int]:
        """Where few holders are `among`, the planner may know a better way in, so it is asked."""
        size, found = limit * 5 // 4, []
        holders = self._holders(self._spelled(runs), wanted=size)
        for _ in range(0 if self.is_few else BATCHES):
            batch = list(islice(holders, size))
            found += self._those_among(batch)
            if len(found) >= limit or len(batch) < size:
                return found[:limit]
        return super().newest(runs, limit=limit)

    def holding(self, choices: Choices, *, query: str = "%s::tsquery") -> tuple[str, list[Any]]:
        source = f"agent_sessions_indexedentry hit WHERE hit.vector @@ {query}"
        values: list[Any] = [" | ".join(" & ".join(map(" & ".join, runs)) for runs in choices)]
        for spellings in zip(*choices, strict=True):
            if len(spellings[0]) > 1:
                in_its_project = "WHEN hit.vector @@ %s::tsquery THEN strpos(hit.tokens, %s) > 0 "
                source += f" AND CASE {in_its_project * len(spellings)} END"
                values += [value for run in spellings for value in (run[0], " ".join(run))]
        return source, values

    def _holders(self, choices: Choices, *, wanted: int) -> Iterator[int]:
        """The latest first. Each query covers as much as should hold those that are still wanted.

        The subqueries hide their values from the planner, which then always takes the index.
        """
        source, values = self.holding(choices, query="(SELECT %s::tsquery)")
        end, count, found = self._stretches, 2, 0
        while end > 0:
            bound: int | list[int]
            if count >= end:
                where, bound = f"entry_id / {STRETCH} < %s", end
            else:
                count = min(count, MOST_STRETCHES)
                where = f"ARRAY[entry_id / {STRETCH}] && (SELECT %s::bigint[])"
                bound = list(range(end - count, end))
            ids = _ids(f"SELECT entry_id FROM {source} AND {where}", [*values, bound])  # noqa: S608
            yield from sorted(ids, reverse=True)
            end, found = end - count, found + len(ids)
            covered, missing = self._stretches - end, wanted - found % wanted
            count = min(1 + covered * missing // (found + 1), covered * MOST_GROWTH)

    @cached_property
    def _stretches(self) -> int:
        last: int = IndexedEntry.objects.aggregate(last=Max("pk", default=0))["last"]
        return last // STRETCH + 1

    def _those_among(self, ids: list[int]) -> list[int]:
        """OFFSET 0 has each looked up, where the planner might read every entry for a join."""
        if not ids:
            return []
        return _ids(
            "SELECT entry_id FROM unnest(%s::bigint[]) hit (entry_id) "  # noqa: S608
            f"WHERE EXISTS ({self.is_among} OFFSET 0) ORDER BY entry_id DESC",
            [ids, *self.among_values],
        )


def _ids(sql: str, values: list[Any]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return [row[0] for row in cursor.fetchall()]


def engine_for(*, among: QuerySet[Entry], projects: Sequence[int], is_few: bool) -> Engine:
    engine = Fts5 if connection.vendor == "sqlite" else Gin
    return engine(among=among, projects=projects, is_few=is_few)

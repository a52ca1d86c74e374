"""How much longer each list page takes with ten times the usual data.

Both servers run at once and are asked in turns, so that other load on the machine slows both alike.
"""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from benchmarks.data.team import TENFOLD, USUAL
from benchmarks.figures import Figure, Options
from benchmarks.rig.kept import year_server
from benchmarks.rig.pages import Person, signed_in
from benchmarks.rig.timing import ms, timed

MOST_TIMES_AS_LONG = 1.5
WARM_UP, ROUNDS = 2, 11

WEB, ACME = "/p/acme/web", "/w/acme"
FOR_A_MEMBER = {
    "At work": f"{WEB}/",
    "Sessions": f"{WEB}/sessions/",
    "Tasks": f"{WEB}/tasks/",
    "Pull requests": f"{WEB}/pulls/",
    "Workflows": f"{WEB}/workflows/",
    "Decisions": f"{WEB}/decisions/",
    "A project's memory": f"{WEB}/memory/",
    "A project's review queue": f"{WEB}/memory/review/",
    "A project's unused memory": f"{WEB}/memory/unused/",
    "A project's memory set aside": f"{WEB}/memory/set-aside/",
    "Agent fleet": f"{ACME}/fleet/",
    "Needs you": f"{ACME}/needs-you/",
    "Ready to merge": f"{ACME}/ready/",
    "Alerts": f"{ACME}/alerts/",
    "Chat": f"{ACME}/chat/",
    "History": f"{ACME}/history/",
    "Decisions that wait": f"{ACME}/decisions/",
    "The workspace's memory": f"{ACME}/memory/",
    "The workspace's review queue": f"{ACME}/context/review/",
    "The workspace's unused memory": f"{ACME}/memory/unused/",
    "The workspace's memory set aside": f"{ACME}/memory/set-aside/",
    "Context": f"{ACME}/context/",
    "Notes": f"{ACME}/notes/",
    "A folder of notes": f"{ACME}/notes/folder/Projects/web/Runbooks",
    "Usage, 30 days": f"{ACME}/usage/",
    "Usage, 12 months": f"{ACME}/usage/?period=12m&by=person",
    "Usage, 12 months by pull request": f"{ACME}/usage/?period=12m&by=pull_request",
    "Agents": f"{ACME}/agents/",
    "Machines": f"{ACME}/machines/",
    "Tokens": "/accounts/tokens/",
}
FOR_AN_ADMIN = {
    "People": f"{ACME}/people/",
    "Journal": f"{ACME}/journal/",
    "Admin: workspaces": "/admin/workspaces/workspace/",
    "Admin: users": "/admin/workspaces/user/",
    "Admin: sessions": "/admin/agent_sessions/session/",
    "Admin: journal": "/admin/workspaces/journalentry/",
}


class Page(NamedTuple):
    name: str
    usual: float
    tenfold: float

    @property
    def ratio(self) -> float:
        return self.tenfold / self.usual

    def __str__(self) -> str:
        return f"{self.name}: {self.ratio:.2f} times, {ms(self.tenfold)} against {ms(self.usual)}"


def measure(options: Options) -> Iterator[Figure]:
    pages = sorted(_pages(options), key=lambda page: page.ratio, reverse=True)
    missed = [page for page in pages if page.ratio > MOST_TIMES_AS_LONG]
    yield Figure(
        what=f"{len(pages)} list pages at ten times the data: the worst, or all that miss",
        result="; ".join(map(str, missed or pages[:1])),
        target=f"At most {MOST_TIMES_AS_LONG} times as long",
        met=not missed,
    )
    yield Figure(what="The median page", result=f"{median(page.ratio for page in pages):.2f} times")
    yield Figure(what="The slowest page", result=str(max(pages, key=lambda page: page.tenfold)))


def _pages(options: Options) -> Iterator[Page]:
    with year_server(options, USUAL) as usual, year_server(options, TENFOLD) as tenfold:
        teams = [signed_in(usual), signed_in(tenfold)]
        for username, paths in {"dev": FOR_A_MEMBER, "owner": FOR_AN_ADMIN}.items():
            for name, path in paths.items():
                page = Page(name, *_medians(path, people=[team[username] for team in teams]))
                print(f"    {page}")
                yield page


def _medians(path: str, *, people: list[Person]) -> list[float]:
    times: list[list[float]] = [[] for _ in people]
    for _ in range(WARM_UP + ROUNDS):
        for person, its_times in zip(people, times, strict=True):
            timed(its_times, person.open, path)
    return [median(each[WARM_UP:]) for each in times]

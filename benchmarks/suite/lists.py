"""How much longer each list page takes with ten times the usual data.

Both servers run at once and are asked in turns, so that other load on the machine slows both alike.
"""

from collections.abc import Iterator
from statistics import median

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


def measure(options: Options) -> Iterator[Figure]:
    with year_server(options, USUAL) as usual, year_server(options, TENFOLD) as tenfold:
        teams = [signed_in(usual), signed_in(tenfold)]
        for username, pages in {"dev": FOR_A_MEMBER, "owner": FOR_AN_ADMIN}.items():
            for name, path in pages.items():
                before, after = _medians(path, people=[team[username] for team in teams])
                yield Figure(
                    what=name,
                    result=f"{after / before:.2f} times",
                    beside=f"{ms(after)} against {ms(before)}",
                    target=f"{MOST_TIMES_AS_LONG} times",
                    met=after / before <= MOST_TIMES_AS_LONG,
                )


def _medians(path: str, *, people: list[Person]) -> list[float]:
    times: list[list[float]] = [[] for _ in people]
    for _ in range(WARM_UP + ROUNDS):
        for person, its_times in zip(people, times, strict=True):
            timed(its_times, person.open, path)
    return [median(each[WARM_UP:]) for each in times]

"""Recall@10 of session search on LoCoMo, over HTTP.

A project holds a conversation, with a session for each of its sessions and an entry for each turn.
"""

from collections.abc import Iterator
from statistics import mean
from urllib.parse import urlencode

from benchmarks.data import locomo
from benchmarks.figures import Figure, Options
from benchmarks.rig.servers import new_server

LEAST_RECALL = 0.72


def measure(options: Options) -> Iterator[Figure]:
    conversations, shares = locomo.conversations(options), []
    with new_server(locomo.team_for(conversations)) as server:
        api = server.api(server.tokens["dev"])
        for name, sessions, _, questions in conversations:
            for session in sessions:
                api.record(f"/repos/acme/{name}", key=session.name, entries=_entries(session))
            for question, evidence in questions:
                asked = urlencode({"q": question, "limit": 10})
                found = api.list(f"/repos/acme/{name}/sessions/search?{asked}", "key")
                shares.append(mean(turn in found for turn in evidence))
    yield Figure(
        what=f"Recall@10 of session search, for {len(shares)} LoCoMo questions",
        result=f"{mean(shares):.3f}",
        target=f"At least {LEAST_RECALL}",
        met=mean(shares) >= LEAST_RECALL,
    )


def _entries(session: locomo.Session) -> list[dict[str, str]]:
    return [
        {"kind": "message", "key": turn, "text": text, "at": session.at.isoformat()}
        for turn, text in session.turns.items()
    ]

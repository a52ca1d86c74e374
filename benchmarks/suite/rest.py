"""The memory of a server and its worker at rest, with the model loaded.

They have first done what loads the rest of the code: a run with usage, a recall, a transcript that
the worker indexes, a search, an MCP call and the main pages. RSS counts a page that the two share
twice, and PSS once.
"""

import asyncio
import json
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data.entries import entries
from benchmarks.data.questions import QUESTIONS
from benchmarks.figures import Figure, Options
from benchmarks.rig.crowd import request
from benchmarks.rig.pages import signed_in
from benchmarks.rig.processes import family, wait_until_idle
from benchmarks.rig.servers import new_server, recall
from tests.calls import WEB
from tests.server import Installation

MOST_MEGABYTES = 400
PAGES = [
    *("/w/acme/fleet/", "/w/acme/usage/", "/w/acme/notes/", "/p/acme/web/", "/p/acme/web/memory/"),
    *("/p/acme/web/sessions/", "/runs/{run}/", "/sessions/{session}/"),
]


def measure(options: Options) -> Iterator[Figure]:
    with new_server(by_meaning=True) as server:
        _use(server)
        processes = family(server.process.pid)
        wait_until_idle(*processes)
        rss, pss = ([_megabytes(pid, field) for pid in processes] for field in ("Rss", "Pss"))
    assert len(processes) == 2, "The server has no worker."
    yield Figure(
        what="The server at rest with its worker, model loaded",
        result=f"{sum(rss):.0f} MB RSS ({rss[0]:.0f} + {rss[1]:.0f}), {sum(pss):.0f} MB PSS",
        target=f"Under {MOST_MEGABYTES} MB",
        met=sum(rss) < MOST_MEGABYTES,
    )


def _use(server: Installation) -> None:
    api, person = server.api(server.tokens["dev"]), signed_in(server)["dev"]
    for text, _ in QUESTIONS["reworded"][:20]:
        api.remember(text)
    assert recall(api, "web", QUESTIONS["reworded"][0][0])
    run = api.start(prompt=" ".join(question for _, question in QUESTIONS["reworded"])[:1000])
    usage = {"key": "1", "model": "claude-sonnet-4-5", "input": 900, "output": 80}
    run.report(steps=["Read the task"], usage=[usage], entries=entries(500))
    assert api.list(f"{WEB}/sessions/search?q=total")
    _call_mcp(server, token=run["token"])
    for path in PAGES:
        person.open(path.format(run=run["id"], session=run["session"]))


def _call_mcp(server: Installation, *, token: str) -> None:
    tool = {"name": "recall", "arguments": {"query": "tests"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": tool}
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    answer = asyncio.run(request(f"{server.url}/mcp", headers=headers, body=body))
    assert not json.loads(answer)["result"].get("isError")


def _megabytes(pid: int, field: str) -> float:
    totals = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(re.search(rf"(?m)^{field}:\s*(\d+)", totals)[1]) * 1024 / 1e6

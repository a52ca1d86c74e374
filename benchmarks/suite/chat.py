"""How soon a chunk that leaves an agent is in the browser's page.

A real server and worker, bubblewrap and Chromium. A scripted agent writes the time into each chunk,
and the page reads the same clock when the chunk first appears in it.
"""

from collections.abc import Iterator

from benchmarks.figures import Figure, Options
from benchmarks.rig.pages import browser_page, signed_in
from benchmarks.rig.scripted import scripted_team
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import p95, summary
from tests.calls import WEB
from tests.server import eventually

MOST_MILLISECONDS = 150
TURNS, CHUNKS, PAUSE_SECONDS = 3, 200, 0.03
CHUNK = "Some **words** of a reply, at NOW. "
OBSERVER = """() => {
  window.delays = new Map();
  new MutationObserver(() => {
    const now = Date.now();
    for (const sent of document.querySelector("main").textContent.match(/\\d{13}/g) ?? []) {
      if (!delays.has(sent)) delays.set(sent, now - sent);
    }
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""


def measure(options: Options) -> Iterator[Figure]:
    turns = 1 if options.brief else TURNS
    rule = {"when": "Stream", "acts": [{"say": [CHUNK] * CHUNKS, "pause": PAUSE_SECONDS}]}
    with new_server(scripted_team(rule)) as server, browser_page(signed_in(server)["dev"]) as page:
        api = server.api(server.tokens["dev"])
        run = api.post(f"{WEB}/runs", {"kind": "chat", "prompt": "Hello", "managed": True})
        page.goto(f"/sessions/{run['session']}/chat/")
        page.evaluate(OBSERVER)
        for turn in range(1, turns + 1):
            eventually(lambda: api.get(f"/runs/{run['id']}")["state"] == "waiting")
            api.post(f"/runs/{run['id']}/messages", {"text": "Stream"})
            page.wait_for_timeout(1000 * CHUNKS * PAUSE_SECONDS)
            eventually(lambda sent=turn * CHUNKS: page.evaluate("delays.size") >= sent)
        delays = page.evaluate("[...delays.values()]")
    yield Figure(
        what=f"A chunk's way from the agent into the page, at {1 / PAUSE_SECONDS:.0f} a second",
        result=summary(delays),
        target=f"{MOST_MILLISECONDS} ms at the 95th percentile",
        met=p95(delays) <= MOST_MILLISECONDS,
    )

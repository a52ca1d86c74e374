"""How soon a chunk that leaves an agent is in the browser's page: `python -m benchmarks.chat`.

A real server and worker, bubblewrap and Chromium. A scripted agent writes the time into each chunk,
and the page reads the same clock when the chunk first appears in it.
"""

import json
import shutil
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from benchmarks.importing_server import load
from tests.browser.conftest import PROGRAMS, set_password
from tests.calls import WEB
from tests.scripting import SCRIPTED
from tests.server import eventually, installation

TURNS, CHUNKS, PAUSE_SECONDS = 5, 200, 0.03
CHUNK = "Some **words** of a reply, at NOW. "
TEAM = """
tokens = [{{ name = "dev", user = "dev", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ dev = "admin" }}
projects = [{{ slug = "web" }}]
agents = [{{ name = "backend", command = {command} }}]
"""
OBSERVER = """() => {
  window.delays = new Map();
  new MutationObserver(() => {
    const now = Date.now();
    for (const sent of document.querySelector("main").textContent.match(/\\d{13}/g) ?? []) {
      if (!delays.has(sent)) delays.set(sent, now - sent);
    }
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""


def main() -> None:
    acts = [{"say": [CHUNK] * CHUNKS, "pause": PAUSE_SECONDS}]
    script = json.dumps({"rules": [{"when": "Stream", "acts": acts}]})
    team = TEAM.format(command=json.dumps(["env", f"SCRIPT={script}", *SCRIPTED]))
    with (
        tempfile.TemporaryDirectory() as name,
        installation(Path(name)) as server,
        sync_playwright() as playwright,
    ):
        tokens, links = server.provision(team)
        server.serve()
        api = server.api(tokens["dev"])
        run = api.post(f"{WEB}/runs", {"kind": "chat", "prompt": "Hello", "managed": True})
        program = next(filter(None, map(shutil.which, PROGRAMS)))
        page = playwright.chromium.launch(executable_path=program).new_page(base_url=server.url)
        set_password(page, urlsplit(links["dev"]).path)
        page.goto(f"/sessions/{run['session']}/chat/")
        page.evaluate(OBSERVER)
        for _ in range(TURNS):
            eventually(lambda: api.get(f"/runs/{run['id']}")["state"] == "waiting")
            api.post(f"/runs/{run['id']}/messages", {"text": "Stream"})
            page.wait_for_timeout(1000 * (CHUNKS * PAUSE_SECONDS + 3))
        delays = page.evaluate("[...delays.values()]")
    print(
        f"{len(delays):,} of {TURNS * CHUNKS:,} chunks, {1 / PAUSE_SECONDS:.0f} a second ({load()})"
    )
    print(
        f"From the agent to the page: median {statistics.median(delays):.0f} ms, "
        f"95th percentile {statistics.quantiles(delays, n=20)[-1]:.0f} ms, at most {max(delays)} ms"
    )


if __name__ == "__main__":
    main()

"""Times the graph of a large workspace in Chromium: `python -m benchmarks.notes_graph [--notes N]`.

With DATABASE_URL it makes a database of its own on that PostgreSQL.
"""

import shutil
import statistics
import sys
from argparse import ArgumentParser

from playwright.sync_api import Page, sync_playwright

from benchmarks.importing_server import load
from benchmarks.lists_speed import Tab
from benchmarks.notes_data import installation_with_notes
from benchmarks.recall_server import summary, timed
from tests.browser.conftest import PROGRAMS
from tests.server import Installation

GRAPH = "/w/acme/notes/graph/"
MOST_FIRST_DRAWING_MS, MOST_FRAME_MS = 3_000, 50
ROUNDS, FRAMES = 5, 120

_NOTE_FIRST_DRAWING = """addEventListener(
    "drawn", () => (window.drawnAt ??= performance.now()), { capture: true })"""
# From one frame to the next, so it includes the browser's own painting.
_PAN = """async (canvas, frames) => {
    const times = [];
    let before = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) {
        const key = frame % 4 < 2 ? "ArrowLeft" : "ArrowRight";
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const now = await new Promise(requestAnimationFrame);
        times.push(now - before);
        before = now;
    }
    return times;
}"""


def time_loading(page: Page) -> dict[str, list[float]]:
    page.add_init_script(_NOTE_FIRST_DRAWING)
    drawn, settled = [], []
    for _ in range(ROUNDS):
        page.goto(GRAPH)
        page.wait_for_selector("canvas[aria-busy=false]", timeout=120_000)
        settled.append(page.evaluate("performance.now()"))
        drawn.append(page.evaluate("window.drawnAt"))
    return {"First drawing": drawn, "Layout at rest": settled}


def time_panning(page: Page) -> dict[str, list[float]]:
    canvas, times = page.locator("canvas"), {}
    for name, keys in {"all of it": "", "zoomed in": "++++", "a hub selected": "0j"}.items():
        for key in keys:
            canvas.press(key)
        times[f"Frame, {name}"] = canvas.evaluate(_PAN, FRAMES)
    return times


def report(server: Installation, *, program: str) -> int:
    tab, times = Tab(server), dict[str, list[float]](Data=[])
    tab.open(f"{GRAPH}data/")
    for _ in range(2 * ROUNDS):
        timed(times["Data"], tab.open, f"{GRAPH}data/")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(base_url=server.url)
        name, _, value = tab.cookie.partition("=")
        page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
        times |= time_loading(page) | (frames := time_panning(page))
        size = page.locator("#graph-status").inner_text()
    for name, some in times.items():
        print(f"{name:<24}{summary(some)}")
    print(
        f"{size} ({load()}). The targets are medians of {MOST_FIRST_DRAWING_MS:,} ms to the first "
        f"drawing, and {MOST_FRAME_MS} ms for a frame."
    )
    is_smooth = max(map(statistics.median, frames.values())) <= MOST_FRAME_MS
    is_prompt = statistics.median(times["First drawing"]) <= MOST_FIRST_DRAWING_MS
    return 0 if is_smooth and is_prompt else 1


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5_000)
    count = parser.parse_args().notes
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        sys.exit("Chromium is not on PATH.")
    with installation_with_notes(count) as server:
        return report(server, program=program)


if __name__ == "__main__":
    sys.exit(main())

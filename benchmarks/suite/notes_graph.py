"""How soon Chromium draws the graph of 5,000 notes, and how smoothly it pans."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks.figures import Figure, Options
from benchmarks.rig.kept import year_server
from benchmarks.rig.pages import browser_page, signed_in
from benchmarks.rig.timing import ms

GRAPH = "/w/acme/notes/graph/"
MOST_FIRST_DRAWING_MS, MOST_FRAME_MS = 3_000, 50
ROUNDS, FRAMES = 3, 90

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


def measure(options: Options) -> Iterator[Figure]:
    with year_server(options) as server, browser_page(signed_in(server)["dev"]) as page:
        drawn, settled = _loading(page)
        yield Figure(
            what="The first drawing of the graph of 5,000 notes",
            result=f"{ms(drawn)}, and at rest in {ms(settled)}",
            target=f"{MOST_FIRST_DRAWING_MS:,} ms at the median",
            met=drawn <= MOST_FIRST_DRAWING_MS,
        )
        frame = max(_panning(page))
        yield Figure(
            what="A frame while panning, in the slowest of three views",
            result=ms(frame),
            target=f"{MOST_FRAME_MS} ms at the median",
            met=frame <= MOST_FRAME_MS,
        )


def _loading(page: Page) -> tuple[float, float]:
    page.add_init_script(_NOTE_FIRST_DRAWING)
    drawn, settled = [], []
    for _ in range(ROUNDS):
        page.goto(GRAPH)
        page.wait_for_selector("canvas[aria-busy=false]", timeout=120_000)
        settled.append(page.evaluate("performance.now()"))
        drawn.append(page.evaluate("window.drawnAt"))
    return median(drawn), median(settled)


def _panning(page: Page) -> Iterator[float]:
    """All of it, zoomed in, and with a hub selected."""
    canvas = page.locator("canvas")
    for keys in ("", "++++", "0j"):
        for key in keys:
            canvas.press(key)
        yield median(canvas.evaluate(_PAN, FRAMES))

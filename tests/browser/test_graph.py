"""The graph, by mouse, keyboard and touch. Choosing a node in the list brings it to the middle of
the canvas, which is how these tests know where it is drawn."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import problems_on
from tests.calls import WEB

GRAPH = "/w/acme/notes/graph/"
NOTES = {
    "Projects/web/Deploys": "Follow [[Logging]], for WEB-1. Ask @backend.",
    "Standards/Logging": "See [[Café & bar]].",
    "Clients/Globex/Café & bar": "They read the logs.",
}


@pytest.fixture(scope="module", autouse=True)
def notes(server):
    server.dev.post(f"{WEB}/tasks", {"key": "WEB-1", "title": "<b>Ship</b> it"})
    for path, text in NOTES.items():
        server.dev.call("PUT", f"/workspaces/acme/notes/{quote(path)}", {"text": text})


class Graph:
    def __init__(self, page, query=""):
        self.page, self.canvas = page, page.get_by_role("application")
        self.list = page.get_by_role("region", name="The graph as a list")
        self.selected = self.list.get_by_role("heading")
        page.goto(GRAPH + query)

    def holds(self, size):
        expect(self.page.locator("#graph-status")).to_have_text(size)
        expect(self.canvas).to_have_attribute("aria-busy", "false")

    def bring(self, name):
        """To the middle, whose place on the screen is returned."""
        self.list.get_by_role("button", name=re.compile(f"^{name},")).click()
        self.list.get_by_role("button", name="Clear").click()
        self.canvas.scroll_into_view_if_needed()
        box = self.canvas.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def finds(self, name, x, y, *, by=None):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        (by or self.page.mouse.click)(x, y)
        expect(self.selected).to_have_text(name)


def test_a_member_pans_zooms_and_clicks_through_to_a_note(page):
    graph, mouse = Graph(page), page.mouse
    graph.holds("10 nodes, 9 links")
    x, y = graph.bring("Café & bar")

    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 80, y + 40)
    mouse.up()
    expect(graph.selected).to_have_text("Most linked")  # a drag is no click
    graph.finds("Café & bar", x + 80, y + 40)

    mouse.move(x, y)
    mouse.wheel(0, -347)  # twice as large
    graph.finds("Most linked", x + 80, y + 40)
    graph.finds("Café & bar", x + 160, y + 80)

    mouse.dblclick(x + 160, y + 80)
    expect(page.get_by_text("They read the logs.")).to_be_visible()


def test_filters_and_a_neighbourhood_narrow_it(page):
    graph = Graph(page, "?around=Standards/Logging")
    graph.holds("3 nodes, 2 links")
    expect(graph.selected).to_have_text("Logging")
    page.get_by_label("How far around").select_option("3")
    graph.holds("7 nodes, 7 links")  # not on through the project, to its notebook

    page.get_by_role("button", name="Show all").click()
    page.get_by_label("Projects", exact=True).and_(page.get_by_role("checkbox")).uncheck()
    graph.holds("8 nodes, 5 links")
    page.get_by_label("Filter by name").fill("globex CAFE")
    graph.holds("1 node, 0 links")

    graph.list.get_by_role("button", name="Café").click()
    graph.list.get_by_role("button", name="Neighbourhood").click()
    page.reload()
    graph.holds("3 nodes, 2 links")
    expect(graph.selected).to_have_text("Café & bar")


def test_it_works_by_keyboard(page):
    graph = Graph(page)
    graph.holds("10 nodes, 9 links")
    x, y = graph.bring("Logging")
    for key in ("ArrowLeft", "ArrowUp", "+"):
        graph.canvas.press(key)
    graph.finds("Logging", x + 84, y + 84)

    for key in ("Escape", "j"):
        graph.canvas.press(key)
    expect(graph.selected).to_have_text("Deploys")
    assert list(problems_on(page)) == []

    graph.list.get_by_role("button", name="<b>Ship</b> it").press("Enter")
    expect(graph.selected).to_be_focused()
    graph.canvas.press("Enter")
    page.wait_for_url("**/tasks/WEB-1/")


def test_it_works_by_touch_on_a_phone(browser, server, sign_in):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "color_scheme": "dark"}
    with browser.new_context(base_url=server.url, storage_state=sign_in, **phone) as context:
        page = context.new_page()
        graph, screen = Graph(page), context.new_cdp_session(page)
        graph.holds("10 nodes, 9 links")
        assert list(problems_on(page)) == []
        x, y = graph.bring("Logging")

        # One finger rests 30 px left of the node, and the other triples its distance from that.
        for step, reach in [("touchStart", 40), ("touchMove", 120), ("touchEnd", 0)]:
            fingers = [{"x": x - 30 + each, "y": y} for each in (0, reach) if reach]
            screen.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": fingers})
        graph.finds("Logging", x + 60, y, by=page.touchscreen.tap)

        graph.list.get_by_role("link", name="Open").tap()
        page.wait_for_url("**/read/Standards/Logging")

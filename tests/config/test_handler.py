import asyncio
from threading import Event

import pytest
from django.http import HttpResponse
from prometheus_client import REGISTRY

from config import handler
from config.handler import PooledHandler

PATIENCE = 30  # seconds, and spent only when a test fails
LIVE = [(b"x-live-refresh", b"1")]


class Site(PooledHandler):
    """Its view notes each path, and at /slow holds its thread until it is released."""

    def __init__(self):
        super().__init__()
        self.begun, self.release = [], Event()

    def _respond(self, scope, body):
        self.begun.append(scope["path"])
        if scope["path"] == "/slow":
            self.release.wait(PATIENCE)
        return HttpResponse()

    def get(self, path, headers=()):
        sent = []

        async def receive():
            return {"type": "http.request"}

        async def send(message):
            sent.append(message)

        async def status():
            await self.handle({"path": path, "headers": headers}, receive, send)
            return sent[0]["status"]

        return asyncio.create_task(asyncio.wait_for(status(), PATIENCE))

    async def has_begun(self, path):
        async with asyncio.timeout(PATIENCE):
            while path not in self.begun:
                await asyncio.sleep(0.001)


@pytest.fixture
def site():
    site = Site()
    yield site
    site.release.set()


def waiting(what):
    return REGISTRY.get_sample_value(f"watchkeep_{what}_waiting")


def test_live_pages_wait_in_a_line_of_their_own_which_other_requests_pass(site):
    async def scene():
        pages = [site.get(path, LIVE) for path in ("/slow", "/second", "/third")]
        await site.has_begun("/slow")

        assert await site.get("/report") == 200
        assert site.begun == ["/slow", "/report"]
        assert (waiting("live_pages"), waiting("requests")) == (2, 0)

        site.release.set()
        assert await asyncio.gather(*pages) == [200] * 3
        assert (site.begun[2:], waiting("live_pages")) == (["/second", "/third"], 0)

    asyncio.run(scene())


def test_a_live_page_makes_way_for_a_request_under_way(site, monkeypatch):
    monkeypatch.setattr(handler, "MAKE_WAY_SECONDS", PATIENCE)

    async def scene():
        report = site.get("/slow")
        await site.has_begun("/slow")
        page = site.get("/page", LIVE)

        assert await site.get("/other") == 200
        assert site.begun == ["/slow", "/other"]

        site.release.set()
        assert await asyncio.gather(report, page) == [200, 200]

    asyncio.run(scene())

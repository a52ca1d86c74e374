"""What a live page gets when it reads itself again."""

import pytest

from workspaces.templatetags import display


@pytest.mark.parametrize(("cause", "has_counts"), [("1", True), ("step", False)])
def test_a_reading_for_a_step_leaves_out_the_top_bars_counts(cast, cause, has_counts):
    run = cast.member.start()
    run.report(steps=["Read the cart"])

    page = cast.member.pages.get(f"{run.path}/", headers={"X-Live-Refresh": cause}).text

    assert "Read the cart" in page
    assert ('id="counts"' in page) == has_counts


@pytest.mark.parametrize(
    ("redis", "pages", "seconds"),
    [("", 1, 5), ("", 30, 30), ("", 500, 60), ("redis://redis/0", 1, 20)],
)
def test_the_more_pages_are_open_the_less_often_each_reads(
    cast, settings, monkeypatch, redis, pages, seconds
):
    settings.REDIS_URL = redis
    monkeypatch.setattr(display, "open_sockets", range(pages))

    assert f'data-calm="{seconds}"' in cast.member.read("/w/acme/fleet/")

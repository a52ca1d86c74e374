"""What holds for the HTML of every page."""

import re
from collections import Counter

import pytest

from tests.everywhere.routes import PAGES


@pytest.mark.parametrize("route", [route for route in PAGES if route.method == "GET"], ids=str)
def test_a_page_repeats_no_id_and_has_a_way_on(world, route):
    """Scripts find their elements by id, and a page without the sidebar must offer a link."""
    page = world.send(route).text
    ids = Counter(re.findall(r'<[^>]* id="([^"]+)"', page))

    assert [name for name, count in ids.items() if count > 1] == []
    if '<main class="plain">' in page and not route.path.startswith(("/join/", "/connect/")):
        assert '<a class="button' in page or "<h1>Sign in</h1>" in page

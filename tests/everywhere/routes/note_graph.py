"""The notes' graph."""

from tests.everywhere.routes.lines import MEMBERSHIP, page

PAGES = [
    page("GET", "/w/{workspace}/notes/graph/", MEMBERSHIP),
    page("GET", "/w/{workspace}/notes/graph/data/", MEMBERSHIP),
]

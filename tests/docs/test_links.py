"""Every link within the manual leads somewhere, and the contents lead to every page."""

import re
from itertools import pairwise
from urllib.parse import urlsplit

from tests import CHECKOUT
from tests.docs.manual import DOCS, PAGES, tokens


def links(page):
    """The file and the anchor of each relative link."""
    for token in tokens(page):
        url = urlsplit(token.attrGet("href") or token.attrGet("src") or "")
        if not url.scheme and (url.path or url.fragment):
            yield (page.parent / url.path).resolve() if url.path else page, url.fragment


def anchors(page):
    """As GitHub makes them."""
    pairs = pairwise(tokens(page))
    headings = [text.content for opening, text in pairs if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    found = [(page, *link) for page in PAGES for link in links(page)]
    broken = [
        f"{page.relative_to(CHECKOUT)}: {target.name}#{anchor}"
        for page, target, anchor in found
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]

    assert found
    assert broken == []


def test_the_contents_list_every_page():
    contents = DOCS / "README.md"
    listed = {target for target, _ in links(contents)}

    assert set(DOCS.glob("*.md")) - listed == {contents}

"""Reads the README and the pages under docs/."""

import re
from functools import cache

from markdown_it import MarkdownIt

from tests import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", *sorted(DOCS.glob("*.md"))]


@cache
def tokens(page):
    """Blocks, each followed by what is inside it."""
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def rows(name):
    """The cells of each table row on a page, apart from headings."""
    body = re.sub(r"(?m)^\|.*\n\| ---.*", "", (DOCS / name).read_text())
    return [line.split(" | ") for line in re.findall(r"(?m)^\| (.+) \|$", body)]

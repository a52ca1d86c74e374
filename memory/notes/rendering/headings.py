"""A note's outline, and the anchors that links to its headings use."""

from collections import Counter
from typing import NamedTuple

from django.utils.text import slugify
from markdown_it.token import Token

from memory.notes.properties import body_of
from memory.notes.rendering.parsing import parse, plain_text

PREFIX = "section-"  # which no id of the page around a note starts with


class Heading(NamedTuple):
    level: int  # from 1, with no level skipped
    text: str
    anchor: str


def headings_of(text: str) -> list[Heading]:
    return place_headings(parse(body_of(text)) or [])


def anchor_of(heading: str) -> str:
    return PREFIX + slugify(heading[:200], allow_unicode=True)


def place_headings(tokens: list[Token]) -> list[Heading]:
    """Gives each heading its id, and a rank below the page's own title."""
    headings: list[Heading] = []
    above: list[str] = []
    uses: Counter[str] = Counter()
    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if opening.type != "heading_open":
            continue
        if not (text := plain_text(inline.children or []).strip()):
            opening.hidden = closing.hidden = True
            continue
        above = [*(tag for tag in above if tag < opening.tag), opening.tag]
        anchor = anchor_of(text)
        uses[anchor] += 1
        if uses[anchor] > 1:
            anchor += f"--{uses[anchor]}"  # no slug has two hyphens in a row
        opening.tag = closing.tag = f"h{min(len(above) + 1, 6)}"
        opening.attrSet("id", anchor)
        headings.append(Heading(len(above), text, anchor))
    return headings

"""A note's body as HTML that runs no script and loads nothing."""

from typing import NamedTuple

import nh3
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from memory.models import Note
from memory.notes.properties import body_of
from memory.notes.rendering.destinations import Destinations
from memory.notes.rendering.headings import Heading, place_headings
from memory.notes.rendering.mentions import marked
from memory.notes.rendering.parsing import parse, parser
from workspaces.actor import Actor

_cleaner = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"img"}) | {"input"},
    attributes={
        "a": {"href", "title", "class"},
        "ol": {"start"},
        "input": {"checked", "aria-label"},
        **{tag: {"class"} for tag in ("blockquote", "li", "th", "td")},
        **{f"h{level}": {"id"} for level in range(2, 7)},
    },
    link_rel="nofollow noopener noreferrer",
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={
        "pre": {"tabindex": "0"},
        "table": {"tabindex": "0"},
        "input": {"type": "checkbox", "disabled": ""},
    },
)


class Rendered(NamedTuple):
    html: SafeString
    outline: list[Heading]


def rendered(actor: Actor, note: Note) -> Rendered:
    """With the links that this reader can follow."""
    body = note.text if note.is_notebook else body_of(note.text)
    if (tokens := parse(body)) is None:
        notice = "This text is too intricate to format, so it is shown as it was typed."
        as_typed = format_html('<p class="notice">{}</p><pre tabindex="0">{}</pre>', notice, body)
        return Rendered(as_typed, [])
    outline = place_headings(tokens)
    _place_links(actor, note, _inline_tokens(tokens))
    for token in tokens:
        if style := token.attrs.pop("style", None):  # a column's alignment, which CSP would drop
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    html = parser.renderer.render(tokens, parser.options, {})
    return Rendered(mark_safe(_cleaner.clean(html)), outline)  # noqa: S308


def _inline_tokens(blocks: list[Token]) -> list[Token]:
    for block in blocks:
        if block.children:
            block.children = [_drawn(token) for token in marked(block.children)]
    return [token for block in blocks for token in block.children or []]


def _drawn(token: Token) -> Token:
    if token.type != "checkbox":
        return token
    state = 'checked aria-label="Done"' if token.meta["is_done"] else 'aria-label="To do"'
    return Token("html_inline", "", 0, content=f"<input {state}> ")


def _place_links(actor: Actor, note: Note, tokens: list[Token]) -> None:
    """One that leads nowhere, or comes after the limit, stays text."""
    openings = [token for token in tokens if token.type == "link_open"]
    mentions = {token.meta["mention"] for token in openings[: settings.LIMITS.links_per_note]}
    destinations = Destinations(actor, note, mentions)
    found = {mention: destinations.of(mention) for mention in mentions}
    room, unclosed = settings.LIMITS.links_per_note, []
    for token in tokens:
        if token.type == "link_open":
            token.attrs = dict(found.get(token.meta["mention"], {}) if room > 0 else {})
            token.hidden, room = not token.attrs, room - 1
            unclosed.append(token)
        elif token.type == "link_close":
            token.hidden = unclosed.pop().hidden

"""Marks all that may become a link, before anything is looked up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from markdown_it.token import Token

from memory.notes.rendering.files import FILE
from memory.notes.rendering.parsing import plain_text
from memory.notes.wikilinks import AGENT_NAME, TAG, TASK_KEY, Wikilink

Kind = Literal["note", "task", "agent", "tag", "file", "address"]

_ADDRESS = re.compile(
    r"(?<!\w)https?://(?:[^\s<>()]|\([^\s<>()]{0,200}\)){1,2000}(?<![.,:;!?\"'\]])"
)
_IN_PROSE: dict[Kind, re.Pattern[str]] = {
    "address": _ADDRESS,
    "file": FILE,
    "tag": TAG,
    "task": TASK_KEY,
    "agent": AGENT_NAME,
}
_ANY = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern.pattern.replace('?P<name>', '?:')})"
        for kind, pattern in _IN_PROSE.items()
    )
)
_HAS_A_PLACE = re.compile(r"/|[a-z][a-z\d+.-]*:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    name: str
    heading: str = ""


def marked(tokens: list[Token]) -> Iterator[Token]:
    """Each mention becomes a pair of link tokens, of which the first holds it."""
    is_in_link = False
    for token in tokens:
        if token.type == "text_special":
            token.type = "text"
        if token.type == "image":  # never loaded
            address = str(token.attrs["src"])
            label = _text(plain_text(token.children or []).strip() or unquote(address[:200]))
            yield from [label] if is_in_link else _around(label, _mention_at(address))
        elif token.type == "wikilink":
            label, link = _text(token.content), token.meta["link"]
            mention = Mention("note", link.target, link.heading)
            yield from [label] if is_in_link else _around(label, mention)
        elif token.type in ("link_open", "link_close"):
            if is_in_link := token.type == "link_open":
                token.meta["mention"] = _mention_at(str(token.attrs["href"]))
            yield token
        elif token.type == "text" and not is_in_link:
            yield from _in_prose(token.content)
        elif token.type == "code_inline" and not is_in_link and FILE.fullmatch(token.content):
            yield from _around(token, Mention("file", token.content))
        else:
            yield token


def _mention_at(address: str) -> Mention:
    if len(address) > 2_000:  # one definition can be used thousands of times
        return Mention("address", "")
    if address.startswith("#"):
        return Mention("note", "", unquote(address[1:]))
    if link := Wikilink.at(address):
        return Mention("note", link.target, link.heading)
    if _HAS_A_PLACE.match(address):
        return Mention("address", address)
    return Mention("file", unquote(address.partition("#")[0]).removeprefix("./"))


def _in_prose(text: str) -> Iterator[Token]:
    position = 0
    for match in _ANY.finditer(text):
        kind = next(kind for kind in _IN_PROSE if match[kind])
        yield _text(text[position : match.start()])
        yield from _around(_text(match[0]), Mention(kind, match[0].lstrip("#@")))
        position = match.end()
    yield _text(text[position:])


def _around(label: Token, mention: Mention) -> list[Token]:
    opening = Token("link_open", "a", 1, meta={"mention": mention})
    return [opening, label, Token("link_close", "a", -1)]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)

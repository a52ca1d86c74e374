"""Takes out of a text what no log may hold: secrets, and the rows that a database quotes."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import unquote

from django.conf import settings

from workspaces.text.masks import SHORTEST, masker
from workspaces.text.secrets import mask_secrets

MARK = "[masked]"

# Up to the next exception of a traceback, as a quoted value may have line breaks of its own.
_REST = r"(?s:.*?)(?=\n[ |]*\n[ |]*(?:The above exception|During handling)|\n *\+-|\n?\Z)"
# What follows each pattern's group is masked, whatever it looks like.
_PLACES = [
    re.compile(pattern)
    for pattern in (
        rf"(?m)(^[ |]*+(?:DETAIL|CONTEXT|QUERY|LINE \d+): +){_REST}",
        rf"((?:invalid input \w+ for [\w ]{{1,40}}|in tsquery|literal|out of range): )\"{_REST}",
        rf"((?:at or near|fts5: syntax error near|' with text) )[\"']{_REST}",
        r"(\bvalue )\"[^\"\n]{0,200}+\"(?= is out of range)",
        r"(/(?:join|connect)/)[\w%-]++",  # an invitation, a password link, a machine's code
        r"([\w/]\?)[\w%.-]++=[^\s\"'<>]*+",  # a query: OAuth's code, a search, where to go next
        r"(://[^\s:/@]{0,100}+:)[^\s/]{1,1024}(?=@)",
    )
]
_SECRET_NAME = re.compile(r"(?:SECRET|TOKEN|PASSWORD|KEY)$")
_PASSWORD_IN_URL = re.compile(r"://[^:/@]*:(.+)@|[?&]password=([^&]+)")
_PLAIN_WORD = re.compile(r"[a-z]{1,11}")  # hiding "postgres" everywhere would only give it away


def screen(text: str) -> str:
    for place in _PLACES:
        text = place.sub(rf"\1{MARK}", text)
    return mask_secrets(_own_secrets_masker()(text))


@cache
def _own_secrets_masker() -> Callable[[str], str]:
    return masker(
        value
        for value in _own_secrets()
        if len(value) >= SHORTEST and not _PLAIN_WORD.fullmatch(value)
    )


def _own_secrets() -> Iterator[str]:
    yield settings.SECRET_KEY
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name):
            yield value.strip()
        elif name.endswith("_URL") and (found := _PASSWORD_IN_URL.search(value)):
            password = found[1] or found[2]
            yield from (password, unquote(password))

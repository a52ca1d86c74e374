"""A note's Markdown as tokens, with two kinds more: `wikilink` and `checkbox`."""

import re
import time

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from memory.notes.wikilinks import WIKILINK, Wikilink

# The longest note of ordinary prose needs a fraction of either.
MOST_SECONDS = 2.0
MOST_TOKENS = 150_000
DEEPEST = 40  # markdown-it would silently drop the blocks past its own limit
_CHECKBOX = re.compile(r"\[([ xX])] ")
_CALLOUT = re.compile(r"\[!(?P<kind>[A-Za-z]{1,20})][+-]?(?P<title>.*)")
_HIGHLIGHT = re.compile(r"==(?![\s=])(?:[^=`\n]|`[^`\n]{1,200}`){1,1000}(?<!\s)==")


class _TooTangledError(Exception):
    pass


def parse(text: str) -> list[Token] | None:
    """None for text that would hold a server's thread, such as thousands of nested brackets."""
    try:
        return parser.parse(text, {"deadline": time.thread_time() + MOST_SECONDS})
    except (_TooTangledError, RecursionError):
        return None


def plain_text(tokens: list[Token]) -> str:
    return "".join(" " if token.type == "softbreak" else token.content for token in tokens)


def _give_up_in_time(state: StateBlock | StateInline, *_: object) -> bool:
    if len(state.tokens) > MOST_TOKENS or time.thread_time() > state.env["deadline"]:
        raise _TooTangledError
    return False


def _give_up_in_depth(state: StateBlock, *_: object) -> bool:
    if state.level > DEEPEST:
        raise _TooTangledError
    return _give_up_in_time(state)


def _wikilink(state: StateInline, silent: bool) -> bool:
    """An embed is a link too."""
    start = state.pos + state.src.startswith("!", state.pos)
    match = WIKILINK.match(state.src, start, state.posMax)
    if not match or not (link := Wikilink.parse(match["inside"])).label:
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content, token.meta = link.label, {"link": link}
    state.pos = match.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    match = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if not match or silent or state.src[state.pos - 1 : state.pos].isalnum():  # as in a==b
        return False
    outer_end, state.pos, state.posMax = state.posMax, match.start() + 2, match.end() - 2
    state.push("mark_open", "mark", 1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = match.end(), outer_end
    return True


def _callouts(state: StateCore) -> None:
    """Obsidian's and GitHub's `> [!tip] Title` is a quotation under that title, or its kind."""
    for quote, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if quote.type == "blockquote_open" and (callout := _CALLOUT.match(inline.content)):
            quote.attrSet("class", "callout")
            title = callout["title"].strip() or callout["kind"].capitalize()
            inline.content = title + inline.content[callout.end() :]


def _checkboxes(state: StateCore) -> None:
    for item, inline in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type != "list_item_open" or inline.type != "inline":
            continue
        if box := _CHECKBOX.match(inline.content):
            item.attrSet("class", "to-do")
            inline.content = inline.content[box.end() :]
            inline.children = [Token("checkbox", "", 0, meta={"is_done": box[1] != " "})]


# "js-default" escapes raw HTML. Without text_join an escaped \# stays apart, and starts no tag.
parser = MarkdownIt("js-default", {"breaks": True}).disable("text_join")
parser.block.ruler.before("table", "give_up", _give_up_in_depth)
parser.inline.ruler.before("text", "give_up", _give_up_in_time)
parser.inline.ruler.before("link", "wikilink", _wikilink)
parser.inline.ruler.before("link", "highlight", _highlight)
parser.core.ruler.before("inline", "callouts", _callouts)
parser.core.ruler.before("inline", "checkboxes", _checkboxes)

"""Rewriting a note's links changes their targets and nothing else, and any text can be drawn."""

from dataclasses import replace

from fuzz.target import of_text
from memory.notes.rendering.headings import place_headings
from memory.notes.rendering.mentions import marked
from memory.notes.rendering.parsing import parse
from memory.notes.wikilinks import AGENT_NAME, TAG, TASK_KEY, links_in, names_in, retargeted

SEEDS = [
    "[[A#B|c]] | [[D\\|e]] ``[[No]] ` `` \\[[No]] [[#12]] #tag #12 a#b\n~~~\n#no [[No]]\n~~~",
    '# Title\n- [x] ![[Plan]] for @backend, ==WEB-12==\n> [!tip] [a](Old%20plan.md#Why "b")',
    "| a | b |\n| - | - |\n| [c](<My plan.md>) | [d](../Plan%20(old).md) |\n```\n[[No]]\n```",
]
WORDS = [
    *("[[", "]]", "[", "]", "](", "(", ")", "<", ">", "#", "|", "\\|", "!", "`", "```", "~~~"),
    *("[[Plan]]", "[a](Plan.md)", ".md", "%20", "%23", "/", "@", "==", "- ", "> ", "1. ", "12"),
]
NEW_PATHS = ["Standards/New", "R&D (50%) é"]


def check(text: str) -> None:
    links = list(links_in(text))
    opens_code = any("`" in link.target for link in links)  # which ends elsewhere without it
    for path in [] if opens_code else NEW_PATHS:
        moved = retargeted(text, dict.fromkeys((link.target for link in links), path).get)
        found = [replace(link, target=link.target.removesuffix(".md")) for link in links_in(moved)]
        assert found == [replace(link, target=link.target and path) for link in links], moved
    assert retargeted(text, {}.get) == text

    read(text)
    if tokens := parse(text):
        place_headings(tokens)
        for block in tokens:
            list(marked(block.children or []))


def read(text: str) -> None:
    retargeted(text, str.upper)
    for pattern in (TAG, TASK_KEY, AGENT_NAME):
        assert all(names_in(text, pattern))


TARGET = of_text(seeds=SEEDS, words=WORDS, check=check, read=read)

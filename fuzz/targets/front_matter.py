"""A note's properties are read or refused. One that is added is read back, and the body stays."""

from contextlib import suppress

from fuzz.target import of_text
from memory.notes.properties import Document, body_of, read_document, with_property
from workspaces.errors import Invalid

SEEDS = [
    "---\nproject: web\nroles: [qa, back end]\ntags: [a, b]\n---\nBody",
    "\n--- \nClient: '[[Clients/Acme|Acme]]'\nRole: qa, back end\ntags: '#a #b'\n...\nBody",
    "---\n# why\n  project:\n  roles:\n  - qa\n  day: {{date}}\n---\nBody",
    '---\n{a: &x "b\\n", c: *x}\n---\nBody',
    "---\nsummary: >\n  Two\n  lines\n---\n",
]
WORDS = [
    *("---\n", "...\n", "project:", "projects: ", "client: ", "tags: ", "roles:\n", "- ", "? "),
    *(": ", "[", "]", "{", "}", ", ", "&a ", "*a", "!!str ", "|\n", "#", "~", "null", "''", "  "),
    *("\\U", "\\x", "FFFFFFFF", "\\ud800", "%YAML 1.", "%TAG ", "[[", "]]"),
]


def check(text: str) -> None:
    text = text.replace("\r", "\n").replace("\0", "")  # as before it is saved
    if (document := read(text)) is None:
        return
    assert document.body == body_of(text)
    assert text.endswith(document.body)
    for value in (document.project, document.client, *document.roles, *document.tags):
        assert b"\0" not in value.encode()

    if not document.project:
        try:
            added = with_property(text, "project", "web")
        except Invalid:
            return
        tied = read_document(added)
        assert (tied.project, tied.client, tied.body) == ("web", document.client, document.body)


def read(text: str) -> Document | None:
    with suppress(Invalid):
        return read_document(text)
    return None


TARGET = of_text(seeds=SEEDS, words=WORDS, check=check, read=read)

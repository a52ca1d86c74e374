"""A note's path: what is allowed, and the folders that mean something.

Every path is also a file name on any system and the target of a wikilink, so that an export
opens anywhere and every note can be linked.
"""

import re
import unicodedata
from collections.abc import Iterator

from workspaces.errors import Invalid
from workspaces.models import Agent, Project
from workspaces.validation import refuse_secrets

PROJECTS, CLIENTS, AGENTS = "Projects", "Clients", "Agents"
ROOTS = (PROJECTS, CLIENTS, "Standards", "Decisions", AGENTS)  # always there
NOTEBOOK = "Notebook"
GENERAL = "General notes"  # no project's short name has a space

LONGEST_PATH = 400
LONGEST_NAME_BYTES = 250  # and ".md"
DEEPEST = 12
_FORBIDDEN = re.compile(r'[\\:*?"<>|#^\[\]]')
_UNSEEN = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_MARKS = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def checked_path(text: str) -> str:
    """Tidied: composed, without spaces around its parts, outer slashes or `.md`."""
    if len(text) > 10 * LONGEST_PATH:  # no tidying makes it fit
        raise _too_long()
    text = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", text))
    if any(unicodedata.category(character) in _UNSEEN for character in text):
        raise Invalid("A name is one line of text, without control characters.", field="path")
    names = [" ".join(name.split()) for name in text.strip().strip("/").split("/")]
    names[-1] = without_extension(names[-1])
    for name in names:
        _check_name(name)
    path = "/".join(names)
    if len(path) > LONGEST_PATH or len(names) > DEEPEST:
        raise _too_long()
    refuse_secrets(" ".join(names), field="path")
    return path


def _too_long() -> Invalid:
    message = f"A path has at most {LONGEST_PATH} characters and {DEEPEST} parts."
    return Invalid(message, code="too_long", field="path")


def _check_name(name: str) -> None:
    if not name:
        raise Invalid("A note or a folder needs a name.", field="path")
    if name.startswith("."):
        raise Invalid("A name cannot start with a dot.", field="path")
    if found := _FORBIDDEN.search(name):
        raise Invalid(f"A name cannot hold {found[0]}, which breaks links or files.", field="path")
    if len(name.encode()) > LONGEST_NAME_BYTES:
        raise Invalid(
            f"A name has at most {LONGEST_NAME_BYTES} bytes.", code="too_long", field="path"
        )


def without_extension(name: str) -> str:
    while name.lower().endswith(".md"):
        name = name[:-3].rstrip()
    return name


def key_of(path: str) -> str:
    """Two paths with one key are the same."""
    return unicodedata.normalize("NFC", path.casefold())


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(path: str) -> Iterator[str]:
    """From the top."""
    return (path[: slash.start()] for slash in re.finditer("/", path))


def is_within(path: str, folder: str) -> bool:
    return key_of(path).startswith(f"{key_of(folder)}/")


def folder_of(agent: Agent) -> str:
    """A name that no folder could have gets the agent's number, to stay unique."""
    try:
        is_usable = "/" not in agent.name and checked_path(agent.name) == agent.name
    except Invalid:
        is_usable = False
    plain = "-".join(re.findall(r"\w+", agent.name)) or "agent"
    return f"{AGENTS}/{agent.name if is_usable else f'{plain} ({agent.pk})'}"


def notebook_path(project: Project) -> str:
    return f"{PROJECTS}/{project.slug}/{NOTEBOOK}"


def learning_path(agent: Agent, project: Project | None) -> str:
    """Of the note that shows what the agent learned in a project."""
    name = GENERAL if project is None or project.is_default else project_name(project)
    return f"{folder_of(agent.memory_owner)}/{name}"


def project_name(project: Project) -> str:
    """Its short name, unless that would be taken for a file's."""
    return f"{project.slug} notes" if project.slug.endswith(".md") else project.slug

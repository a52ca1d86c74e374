"""A note's YAML front matter, as people and their editors really write it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import yaml
from django.conf import settings

from workspaces.errors import Invalid

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_TIES_IT_DOWN = re.compile(r"^[^\w\n]*(?:project|client)s?\W*:", re.IGNORECASE | re.MULTILINE)
_NAMES = {"projects": "project", "clients": "client", "role": "roles", "tag": "tags"}
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True, kw_only=True)
class Document:
    body: str
    project: str = ""
    client: str = ""
    roles: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    others: dict[str, str] = field(default_factory=dict)  # shown, and otherwise left alone


def body_of(text: str) -> str:
    """For text that has been saved, and so has been read once."""
    return _split(text)[1]


def read_document(text: str) -> Document:
    """What cannot be read is refused, since it may have been meant to make the note private."""
    front, body = _split(text)
    if front is None:
        opening = _OPENING.match(text)
        if opening and _TIES_IT_DOWN.search(text[opening.end() :].partition("\n\n")[0]):
            raise _refusal("They have no closing line of ---.")
        return Document(body=body)
    if len(front) > (limit := settings.LIMITS.front_matter_chars):
        raise _refusal(f"They are longer than {limit:,} characters.")
    values = _values(front, first_line=text[: text.index(front)].count("\n") if front else 0)
    return Document(
        body=body,
        project=_only(values.pop("project", []), name="project"),
        client=_only(values.pop("client", []), name="client"),
        roles=_listed(values.pop("roles", []), separator=","),
        tags=_listed(values.pop("tags", []), separator=r"[,\s#]"),
        others={name: ", ".join(items) for name, items in values.items()},
    )


def with_property(text: str, name: str, value: str) -> str:
    """For a note that has no value for it. All else stays as it was written."""
    is_plain = re.fullmatch(r"\w[\w.-]*", value) and value not in _NULLS
    line = f"{name}: {value if is_plain else json.dumps(value, ensure_ascii=False)}"
    added = _with_line(text, line, name=name)
    with suppress(Invalid):
        before, after = read_document(text), read_document(added)
        if getattr(after, name) and after == replace(before, **{name: getattr(after, name)}):
            return added
    raise Invalid(
        f"The note needs the property `{line}`, and its properties are laid out in a way that "
        "leaves no place for it. Add it by hand, and try again.",
        code="bad_properties",
    )


def _with_line(text: str, line: str, *, name: str) -> str:
    front, body = _split(text)
    if front is None:
        return f"---\n{line}\n---\n{text}"
    if front.lstrip().startswith("{"):
        return f"---\n{front.replace('{', f'{{{line}, ', 1)}---\n{body}"
    indent = re.search(r"^( *)[^\s#]", front, re.MULTILINE)
    margin = indent[1] if indent else ""
    empty = rf"^{margin}[\"']?{name}s?[\"']? *:.*\n(?:{margin} *- *\n)*"
    rest = re.sub(empty, "", front, flags=re.IGNORECASE | re.MULTILINE)
    return f"---\n{margin}{line}\n{rest}---\n{body}"


def _split(text: str) -> tuple[str | None, str]:
    """Prose between two rules is no front matter: that has a name and a colon, or nothing."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end()) if opening else None
    if opening is None or closing is None:
        return None, text
    front = text[opening.end() : closing.start()]
    lines = [line for line in front.splitlines() if line.strip() and line.strip()[0] != "#"]
    is_empty = not front.strip()
    if is_empty or _TIES_IT_DOWN.search(front) or (lines and re.search(r":(\s|$)", lines[0])):
        return front, text[closing.end() :]
    return None, text


def _values(front: str, *, first_line: int) -> dict[str, list[str]]:
    """Composed and never constructed, so `no` and `2024` stay text."""
    try:
        root = yaml.compose(front, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"Line {first_line + mark.line + 1}: " if mark else ""
        advice = "Quote a value that holds : or starts with @, { or [."
        raise _refusal(f"{place}{error.problem}. {advice}") from None
    except (ValueError, OverflowError):  # PyYAML's own
        raise _refusal("An escape names no character, or a number is too long.") from None
    except (yaml.YAMLError, RecursionError):
        raise _refusal("They hold a control character, or are nested too deeply.") from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise _refusal("Write each as `name: value`, with a space after the colon.")
    if _unfolded_size(root) > (limit := settings.LIMITS.front_matter_chars):
        raise _refusal(f"With their aliases expanded, they are longer than {limit:,} characters.")
    values: dict[str, list[str]] = {}
    for key, node in root.value:
        if isinstance(key, yaml.ScalarNode):
            name = _NAMES.get(key.value.lower(), key.value.lower())
            values.setdefault(name, []).extend(_texts(node, name=name))
    return values


def _unfolded_size(root: yaml.MappingNode) -> int:
    """Of the values, as deep as they are read. Counting stops once it is past the limit."""
    size, waiting = 0, [(node, 0) for _, node in root.value]
    while waiting and size <= settings.LIMITS.front_matter_chars:
        node, depth = waiting.pop()
        size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if isinstance(node, yaml.SequenceNode) and depth < 2:
            waiting += [(item, depth + 1) for item in node.value]
    return size


def _texts(node: yaml.Node, *, name: str, depth: int = 0) -> list[str]:
    """An unquoted `[[wikilink]]` is a list within a list."""
    if isinstance(node, yaml.ScalarNode):
        text = " ".join(node.value.replace("\0", "").encode(errors="replace").decode().split())
        return [] if not text or (text in _NULLS and not node.style) else [text]
    if isinstance(node, yaml.SequenceNode) and depth < 2:
        items = node.value[: 200 if depth == 0 else 1]
        return [text for item in items for text in _texts(item, name=name, depth=depth + 1)]
    if name in ("project", "client"):
        raise _refusal(f"The {name} must be a plain name.")
    return []


def _only(values: list[str], *, name: str) -> str:
    names = list(dict.fromkeys(filter(None, map(_unlinked, values))))
    if len(names) > 1:
        raise _refusal(f"A note belongs to one {name} at most.")
    return names[0] if names else ""


def _unlinked(value: str) -> str:
    link = re.fullmatch(r"\[\[([^\]|#]*+).*]]", value)
    return link[1].rpartition("/")[2].strip() if link else value


def _listed(values: list[str], *, separator: str) -> tuple[str, ...]:
    parts = (part.strip() for value in values for part in re.split(separator, _unlinked(value)))
    return tuple(dict.fromkeys(filter(None, parts)))


def _refusal(cause: str) -> Invalid:
    return Invalid(
        f"The note's properties cannot be read. {cause}", code="bad_properties", field="text"
    )

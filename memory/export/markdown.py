"""An export as Markdown. Stored text is fenced or escaped, so it cannot change the outline."""

from collections.abc import Iterable, Iterator

from django.utils import timezone

from memory.export.document import FORMAT, Export, Record
from memory.models import Origin, Status
from workspaces.text.markup import fenced, inline


def as_markdown(export: Export) -> Iterator[str]:
    return (f"{block}\n\n" for block in _blocks(export))


def _blocks(export: Export) -> Iterator[str]:
    yield f"# Memory of {inline(str(export.project or export.workspace.slug))}"
    yield f"Exported from Watchkeep on {timezone.now():%Y-%m-%d}, in format {FORMAT['version']}."
    slugs = export.scopes.values()
    lists = (export.notebooks(), export.decisions(), export.memories())
    shares = [_shares(records, slugs) for records in lists]
    for slug, notebooks, decisions, memories in zip(slugs, *shares, strict=True):
        yield f"## Project {inline(slug)}" if slug else "## Workspace"
        if slug:
            yield from _section("Notebook", ([fenced(note["text"])] for note in notebooks))
            yield from _section("Decisions", map(_decision, decisions))
        yield from _section("Memories", map(_memory, memories))


def _shares(records: Iterator[Record], slugs: Iterable[str | None]) -> Iterator[list[Record]]:
    """Each scope's records, which come in the order of the scopes."""
    record = next(records, None)
    for slug in slugs:
        share = []
        while record and record["project"] == slug:
            share.append(record)
            record = next(records, None)
        yield share


def _section(name: str, items: Iterable[Iterable[str]]) -> Iterator[str]:
    yield f"### {name}"
    blocks = (block for item in items for block in item)
    yield next(blocks, "None.")
    yield from blocks


def _decision(record: Record) -> Iterator[str]:
    yield f"#### Decision {record['number']}: {inline(record['title'])}"
    successor = f" by decision {record['superseded_by']}" if record["superseded_by"] else ""
    day = record["settled_at"] or record["created_at"]
    yield f"{record['status'].capitalize()}{successor}, {day:%Y-%m-%d}."
    for name in ("context", "decision", "rationale"):
        if record[name]:
            yield f"{name.capitalize()}:"
            yield fenced(record[name])


def _memory(record: Record) -> Iterator[str]:
    labels = [record["kind"].capitalize(), Status(record["status"]).label.lower()]
    yield f"#### {', '.join(labels + ['pinned'] * record['pinned'])}"
    yield fenced(record["text"])
    facts = [
        f"Id: {record['id']}",
        f"Added {record['created_at'][:10]}, verified {record['verified_at'][:10]}",
        record["agent"] and f"Only for the agent {record['agent']}",
        record["expires_at"] and f"Expiry: {record['expires_at'][:10]}",
        record["flag"] and f"Flagged: {record['flag']}",
        *map(_source, record["sources"]),
    ]
    yield "\n".join(f"- {inline(fact)}" for fact in facts if fact)
    for version in record["versions"][:-1]:
        yield f"Version {version['number']}, of {version['created_at']:%Y-%m-%d}, said:"
        yield fenced(version["text"])


def _source(source: Record) -> str:
    details = [
        Origin(source["origin"]).label,
        source["user"],
        source["agent"] and f"agent {source['agent']}",
        source["run"] and f"run {source['run']}",
        source["pull_request"] and f"pull request {source['pull_request']}",
        source["path"],
        source["line"] and f"line {source['line']}",
        source["at"][:10],
    ]
    return f"Source: {', '.join(filter(None, details))}"

"""Whatever is done to notes, no door shows one to a reader or a run that it is not for."""

import re

import pytest

from memory.notes.access import readable_notes
from memory.notes.graph.gathering import graph_of
from memory.notes.properties import body_of
from memory.notes.rendering import rendered
from memory.notes.resolving import backlinks_to
from memory.notes.tree import Tree
from tests.memory.notes.steps import actor_of
from tests.memory.notes.tangle import PROJECTS, Tangle, ties_of

NOTES = "/workspaces/acme/notes"
WORD = re.compile(r"(?:mark|folder)\d+x")


@pytest.fixture
def tangle(cast, seed):
    tangle = Tangle(cast, seed=seed)
    tangle.work(30)
    for slug in PROJECTS:
        tangle.run(slug)
    tangle.work(10)  # so that briefings are drawn again after their notes have changed
    return tangle


def leaked(shown, secrets):
    return secrets.intersection(WORD.findall(str(shown)))


def doors(actor, api, workspace):
    """All that each one shows."""
    notes, tree = list(readable_notes(actor, workspace)), Tree(actor, workspace)
    if notes:
        notes[0].text = "\n\n".join(body_of(note.text) for note in notes)
    return {
        "search": [api.send("GET", f"{NOTES}?limit=200&q={q}").content for q in ("", "mind")],
        "backlinks": backlinks_to(actor, workspace.pk, paths=[note.path for note in notes]),
        "tree": [tree.entries_in(folder) for folder in tree.folders],
        "links": notes and rendered(actor, notes[0]),
        "graph": graph_of(actor, workspace).nodes if actor.is_member(workspace.pk) else [],
    }


def check_people(tangle, cast):
    for person, slugs in tangle.readable.items():
        is_member = person not in (cast.outsider, cast.rival)

        def allows(ties, slugs=slugs, is_member=is_member):
            return is_member and ties.project in ("", *slugs)

        secrets, shown = tangle.secrets(allows), doors(person.actor, person, cast.acme)
        # A learned line is a memory, which all of its project's readers see.
        secrets -= {line for line, slug in tangle.lines.items() if slug in slugs}
        shown["briefings"] = [
            person.send("GET", f"{run.path}/briefing").content for run, _ in tangle.runs
        ]
        shown["graph"] = person.pages.get("/w/acme/notes/graph/data/").content
        for door, content in shown.items():
            assert not leaked(content, secrets), (person.user, door)
        theirs = {note.path for note in tangle.notes() if allows(ties_of(note))}
        assert set(person.list(f"{NOTES}?limit=200&q=path:/ path:x/note", "path")) == theirs


def check_runs(tangle, cast):
    for run, slug in tangle.runs:

        def allows(ties, slug=slug):
            return ties.project in ("", slug) and ties.client in ("", tangle.clients[slug])

        assert not leaked(run["briefing"], tangle.marks_outside(allows)), slug
        secrets = tangle.secrets(allows)
        for door, content in doors(actor_of(run), run.api, cast.acme).items():
            assert not leaked(content, secrets), (slug, door)
    assert any(WORD.search(run["briefing"]) for run, _ in tangle.runs)


@pytest.mark.parametrize("seed", range(3))
def test_no_reader_and_no_run_is_shown_a_note_that_is_not_for_it(tangle, cast):
    check_people(tangle, cast)
    check_runs(tangle, cast)

"""Export, then import, gives the same notes."""

import random
from contextlib import suppress

import pytest

from memory.models import Folder, Note
from memory.notes.moving import create_folder
from memory.notes.tree import Tree
from tests.memory.notes.steps import do, write
from tests.memory.notes.zips import exported, imported
from workspaces.errors import Refusal

PLACES = ["", "Standards", "Projects", "Projects/web", "Projects/api", "Projects/Ideas"]
PLACES += ["Clients/Société Générale", "Agents/backend", "Agents/Zoë"]
NAMES = ["Café", "Cafe\u0301", "STRASSE", "Straße", "部署", "v1.2", "a.md", "b.markdown", "🚀 Go"]
NAMES += ["web", "api", "Notebook", "50% & more", "it's", "Thumbs.db"]
PIECES = ["", " ", "\n", "\r\n", "\t", "# Título\n", "[[Café|here]]", "#tag", "---\n"]
PIECES += ["\ufeff", "\u2028", "é"]
PROPERTIES = [{}, {}, {}, {"project": "web"}, {"client": "Globex"}, {"roles": "[a, b]"}]


def grow_a_tree(cast, chance):
    for project in ("web", "api"):
        write(cast.member, f"Projects/{project}/Notebook", chance.choice(["", " Ünï\n\n- a\n"]))
    for _ in range(40):
        path = "/".join([chance.choice(PLACES), *chance.choices(NAMES, k=chance.randint(1, 3))])
        with suppress(Refusal):
            if chance.random() < 0.2:
                do(create_folder, cast.member, path=path)
            else:
                text = "".join(chance.choices(PIECES, k=chance.randint(0, 6)))
                write(cast.member, path, text, **chance.choice(PROPERTIES))


def all_of(cast):
    fields = ("path", "text", "project", "agent", "client", "is_notebook")
    return set(Note.objects.values_list(*fields)), Tree(cast.admin.actor, cast.acme).folders


@pytest.mark.parametrize("seed", range(5))
def test_an_export_restores_the_tree(cast, seed, monkeypatch):
    monkeypatch.setattr("memory.export.document.ROWS_AT_ONCE", 7)
    cast.acme.agents.create(name="Zoë")
    grow_a_tree(cast, random.Random(seed))
    before, export = all_of(cast), exported(cast.member)
    assert len(before[0]) > 15

    Note.objects.all().delete()
    Folder.objects.all().delete()
    assert imported(cast.member, export).skipped == []
    assert all_of(cast) == before
    again = imported(cast.member, export, replace=True)
    assert (again.created, again.replaced, again.folders) == ([], [], 0)

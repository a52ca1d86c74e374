"""What the graph holds, for each reader."""

from urllib.parse import quote

import pytest

from sessions.models import Task
from tests.memory.notes.steps import write
from workspaces.models import Project

GRAPH = "/w/acme/notes/graph/"


def data_for(person):
    return person.pages.get(f"{GRAPH}data/").json()


def neighbours(data, name):
    names = [f"{kind} {name}" for kind, name, *_ in data["nodes"]]
    pairs = [{names[one], names[other]} for one, other in data["links"]]
    return sorted(other for pair in pairs if name in pair for other in pair - {name})


def test_a_note_is_linked_once_with_all_that_it_names_or_belongs_to(cast):
    Project.objects.filter(pk=cast.web.pk).update(client="Globex")
    Task.objects.create(project=cast.web, key="WEB-1", title="Ship", agent=cast.acme.agents.get())
    Task.objects.create(project=cast.web, key="WEB-2", title="Ship")
    write(cast.member, "Standards/Logs", "[[Deploys]]")
    write(cast.member, "Clients/GLOBEX/Contacts", "[[backend]] [[web/Notebook]]")
    write(cast.member, "Agents/backend/Habits")
    text = "[[Logs]] [a](../../Standards/Logs.md) [[Deploys]] [[Missing]] WEB-1 [[web-1]] @backend"
    write(cast.member, "Projects/web/Deploys", f"{text} `WEB-2`")

    data = data_for(cast.reader)

    assert neighbours(data, "note Deploys") == [
        *("agent backend", "note Logs", "project web", "task WEB-1")
    ]
    assert neighbours(data, "note Contacts") == ["agent backend", "client Globex", "note Notebook"]
    assert neighbours(data, "client Globex") == ["note Contacts", "project web"]
    assert neighbours(data, "task WEB-1") == ["agent backend", "note Deploys", "project web"]
    assert neighbours(data, "note Habits") == ["agent backend"]
    assert "WEB-2" not in str(data)
    addresses = [address for *_, address in data["nodes"] if address]
    assert [each for each in addresses if cast.reader.pages.get(each).status_code != 200] == []


def test_what_is_hidden_changes_nothing_in_a_readers_graph(cast):
    write(cast.member, "Standards/Index", "[[Plans]] [[Logs]] API-1 [[api/Notebook]]")
    write(cast.member, "Decisions/Old/Logs")
    before = data_for(cast.reader)

    Project.objects.filter(pk=cast.api.pk).update(client="Initech")
    Task.objects.create(project=cast.api, key="API-1", title="Ship")
    Task.objects.create(project=cast.web, key="WEB-1", title="Ship")
    write(cast.member, "Projects/api/Plans", "[[Index]] WEB-1 @backend", client="Hooli")
    write(cast.member, "Standards/Logs", project="api")  # nearer than the one that shows

    assert data_for(cast.reader) == before
    assert neighbours(before, "note Index") == ["note Logs"]
    assert neighbours(data_for(cast.member), "note Index") == [
        *("note Logs", "note Notebook", "note Plans", "task API-1")
    ]


@pytest.mark.parametrize("path", ["Projects/api/Plans", "Projects/api/Nothing", "../x"])
def test_a_hidden_note_has_no_neighbourhood(cast, path):
    write(cast.member, "Projects/api/Plans")
    assert cast.reader.pages.get(f"{GRAPH}?around={quote(path)}").status_code == 404


def test_the_page_explains_itself_until_there_is_a_note_to_see(cast):
    write(cast.member, "Projects/api/Plans")
    assert "There are no notes yet" in cast.reader.read(GRAPH)
    page = cast.member.read(f"{GRAPH}?around=projects/API/plans")
    assert "There are no notes yet" not in page
    assert 'data-around="Projects/api/Plans"' in page

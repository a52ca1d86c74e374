import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from markdown_it import MarkdownIt

from memory.export import document
from tests.cast import API, DOCS, WEB
from tests.memory.stock import decide, stock, write_notebook


def download(person, place=WEB, format="json"):
    response = person.send("GET", f"{place}/memory/export.{format}")
    assert response.status_code == 200, response.content
    return response.getvalue().decode()


def test_json_holds_memories_with_their_history_the_decisions_and_the_notebook(cast, monkeypatch):
    monkeypatch.setattr(document, "ROWS_AT_ONCE", 2)
    run, _ = stock(cast.member)
    found = json.loads(download(cast.member))

    assert (found["format"], found["version"], found["projects"]) == (
        "watchkeep.memory",
        1,
        ["web"],
    )
    written, learned, summary, chat = found["memories"]
    assert [v["text"] for v in written["versions"]] == ["First web-memory", "Second web-memory"]
    assert (learned["status"], learned["sources"][0]["run"]) == ("candidate", run["id"])
    assert (summary["origin"], chat["origin"]) == ("summary", "chat")
    assert [decision["title"] for decision in found["decisions"]] == ["Use web-decision"]
    assert [notebook["text"] for notebook in found["notebooks"]] == ["New web-notebook"]


@pytest.mark.parametrize("format", ["json", "md"])
def test_an_export_holds_only_what_its_viewer_may_read(cast, format):
    stock(cast.member)
    stock(cast.member, API, mark="hidden")
    cast.member.remember("Of the workspace", scope="workspace")
    cast.member.start(private=True).report(learned=[{"text": "A lesson", "evidence": "Private"}])

    whole = download(cast.reader, "/workspaces/acme", format)
    for shown in ("Of the workspace", "First web-memory", "Learned web-memory", "A lesson"):
        assert shown in whole
    assert "hidden-" not in whole
    assert "Private" not in whole

    outside = download(cast.outsider, WEB, format)
    for shown in ("Second web-memory", "Use web-decision", "New web-notebook"):
        assert shown in outside
    for hidden in ("First web-memory", "Learned", "proof", "summary", "Of the workspace"):
        assert hidden not in outside


def test_agents_and_strangers_get_no_export(cast):
    cast.member.agent.get(f"{WEB}/memory/export.json", expect=403)
    cast.member.start().api.get(f"{WEB}/memory/export.md", expect=403)
    cast.outsider.get("/workspaces/acme/memory/export.json", expect=403)
    cast.rival.get(f"{WEB}/memory/export.json", expect=404)
    cast.member.get(f"{WEB}/memory/export.pdf", expect=404)

    assert json.loads(download(cast.anonymous, DOCS))["memories"] == []


@pytest.mark.parametrize(("page", "name"), [("/p/acme/web", "acme-web"), ("/w/acme", "acme")])
def test_a_page_downloads_a_named_file(cast, page, name):
    cast.member.remember("Café 迁移")
    response = cast.reader.pages.get(f"{page}/memory/export.md")

    assert response["Content-Disposition"] == f'attachment; filename="memory-{name}.md"'
    assert "Café 迁移" in response.getvalue().decode()


def test_a_client_may_ask_for_markdown_by_its_type(cast):
    address = f"/api/v1{WEB}/memory/export.md"
    response = cast.member.client.get(address, headers={"Accept": "text/markdown"})

    assert response.getvalue().startswith(b"# Memory of acme/web")


@pytest.mark.parametrize(
    "text", ["```\n# Forged", "x\n`````\n## Forged\n````", "<!-- [a](b) *c* #", "Forged\n==="]
)
def test_stored_text_does_not_change_the_outline(cast, text):
    cast.member.remember(text)
    write_notebook(cast.member, text)
    title = decide(cast.member, " ".join(text.split()), context=text)["title"]

    tokens = MarkdownIt().parse(download(cast.member, format="md"))
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    assert [[part.content for part in heading.children] for heading in headings] == [
        *(["Memory of acme/web"], ["Project web"], ["Notebook"], ["Decisions"]),
        *([f"Decision 1: {title}"], ["Memories"], ["Fact, kept"]),
    ]
    assert [token.content for token in tokens].count(f"{text}\n") == 3


def test_fifty_memories_take_as_many_queries_as_two(cast):
    def queries_after_adding(numbers):
        for number in numbers:
            cast.member.remember(f"Fact {number}", agent="backend")
        with CaptureQueriesContext(connection) as made:
            download(cast.member)
        return len(made)

    assert queries_after_adding(range(2)) == queries_after_adding(range(2, 50))

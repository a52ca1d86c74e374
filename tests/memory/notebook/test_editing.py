import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import API, DOCS, MADE_UP_KEY
from tests.database import tables_holding
from tests.memory.notebook.steps import NOTEBOOK, PAGE, put, text_of


def test_a_notebook_starts_empty_and_comes_back_as_written(cast):
    before = cast.reader.get(NOTEBOOK)
    put(cast.outsider, "    make test\r\n\r\n- Ask Ada\r\n", version=0)

    after = cast.reader.get(NOTEBOOK)
    assert (before["path"], before["text"], before["version"]) == ("Projects/web/Notebook", "", 0)
    assert (after["text"], after["version"]) == ("    make test\n\n- Ask Ada\n", 1)
    assert "| - Ask Ada" in cast.member.start()["briefing"]


def test_an_edit_of_an_old_version_is_refused_but_a_retry_is_harmless(cast):
    put(cast.member, "One")
    put(cast.member, "Two", version=1)

    assert put(cast.admin, "Three", version=1, expect=409)["error"]["code"] == "old_version"
    assert put(cast.member, "Two", version=1)["version"] == 2
    assert cast.reader.list(f"{NOTEBOOK}/versions", "text") == ["Two", "One"]


def test_a_notebook_may_be_emptied(cast):
    put(cast.member, "One")

    assert put(cast.member, " \n")["text"] == ""
    assert "## Notebook" not in cast.member.start()["briefing"]


def test_too_much_text_and_secrets_are_refused(cast):
    put(cast.member, "word " * 1200)

    assert "6,000" in put(cast.member, "word " * 1200 + "!", expect=400)["error"]["message"]
    assert put(cast.member, f"Use {MADE_UP_KEY}", expect=400)["error"]["code"] == "secret"
    assert tables_holding(MADE_UP_KEY) == []


@pytest.mark.parametrize("body", [{}, {"text": 7}, {"text": "a\0"}, {"text": "a", "version": "1"}])
def test_a_wrong_body_is_refused(cast, body):
    cast.member.call("PUT", NOTEBOOK, body, expect=400)


def test_only_people_who_write_may_edit(cast):
    put(cast.reader, "Mine", expect=403)
    put(cast.rival, "Mine", expect=404)
    for agent in (cast.member.agent, cast.member.start().api):
        assert "note_project" in put(agent, "Mine", expect=403)["error"]["message"]
    assert cast.reader.pages.post(f"{PAGE}edit/", {"text": "Mine", "version": 0}).status_code == 403
    assert text_of(cast) == ""


def test_the_public_and_agents_read_the_notebook_but_not_what_was_taken_out(cast):
    put(cast.member, "Regretted", DOCS)
    put(cast.member, "Welcome", DOCS)

    assert "Welcome" in cast.anonymous.read("/p/acme/docs/notebook/")
    assert cast.rival.pages.get("/p/acme/docs/notebook/history/").status_code == 403
    for api in (cast.rival, cast.member.agent):
        assert api.get(f"{DOCS}/notebook")["text"] == "Welcome"
        api.get(f"{DOCS}/notebook/versions", expect=403)


def test_an_agent_reads_nothing_while_its_memory_is_off(cast):
    put(cast.member, "One")
    run = cast.member.start(agent="backend")
    cast.acme.agents.update(memory_on=False)

    assert run.api.get(NOTEBOOK, expect=409)["error"]["code"] == "memory_off"
    assert cast.member.agent.get(NOTEBOOK)["text"] == "One"


def test_backlinks_name_only_notes_that_the_caller_sees(cast):
    put(cast.member, "See [[Projects/web/Notebook]]", API)

    assert cast.member.get(NOTEBOOK)["backlinks"] == ["Projects/api/Notebook"]
    assert cast.reader.get(NOTEBOOK)["backlinks"] == []


def test_the_page_shows_markdown_and_no_html(cast):
    cast.member.pages.post(f"{PAGE}edit/", {"text": "**Bold** <script>x</script>", "version": 0})

    page = cast.reader.read(PAGE)

    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert "27 of 6,000 characters" in page


def test_a_conflict_keeps_what_was_typed_and_shows_the_other_version(cast):
    put(cast.member, "First")
    put(cast.admin, "Theirs")

    page = cast.member.pages.post(f"{PAGE}edit/", {"text": "Mine", "version": 1})

    assert page.status_code == 409
    assert "Mine</textarea>" in page.text
    assert '<span class="added">Theirs</span>' in page.text
    assert 'name="version" value="2"' in page.text
    assert text_of(cast) == "Theirs"


def test_a_refusal_keeps_what_was_typed(cast, limits):
    limits(notebook_chars=5)

    page = cast.member.pages.post(f"{PAGE}edit/", {"text": "Too long", "version": 0}).text

    assert "Too long</textarea>" in page
    assert "The limit is 5" in page


def test_the_history_shows_diffs_and_restores_unless_it_is_out_of_date(cast):
    def restore(number, version):
        return cast.member.pages.post(f"{PAGE}restore/", {"number": number, "version": version})

    put(cast.member, "Old")
    put(cast.member, "New")
    history = cast.reader.read(f"{PAGE}history/")

    assert '<span class="removed">Old</span><span class="added">New</span>' in history
    assert [restore(*ask).status_code for ask in [(1, 1), (9, 2), (1, 2)]] == [409, 404, 302]
    assert cast.member.list(f"{NOTEBOOK}/versions", "text") == ["Old", "New", "Old"]


def test_the_history_makes_as_many_queries_for_many_versions_as_for_two(cast):
    counts = []
    for more in (2, 48):
        for number in range(more):
            put(cast.member, f"{number} of {more}")
        browser = cast.member.pages
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(f"{PAGE}history/").status_code == 200
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_the_journal_has_the_edit_and_not_its_text(cast):
    put(cast.member, "Zebra")

    assert cast.acme.journal.first().action == "notebook.edited"
    assert sorted(tables_holding("Zebra")) == ["memory_note", "memory_noteversion"]

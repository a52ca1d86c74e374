"""Reading a note, its history, and searching."""

from memory.notes.moving import move_note
from tests.memory.notes.steps import do, stored, write
from tests.memory.notes.test_in_a_run import learn
from tests.memory.notes.test_tree import NOTES, send


def test_beside_a_note_are_its_properties_tags_outline_and_the_backlinks_that_one_may_see(cast):
    text = "# Deploy\n\n## Roll back\n\n#on-call"
    write(cast.member, "Runbook", text, project="web", roles="ops", items="<b>three</b>")
    write(cast.member, "Index", "[[Runbook]]")
    write(cast.member, "Merger", "[[Runbook]]", project="api")

    page = cast.reader.read(f"{NOTES}/read/runbook")
    beside = page.partition('id="beside"')[2]
    assert "<dt>Roles</dt><dd>ops</dd>" in beside
    assert "<dt>Items</dt><dd>&lt;b&gt;three&lt;/b&gt;</dd>" in beside
    assert f'href="{NOTES}/?q=tag:on-call"' in beside
    assert 'href="#section-roll-back"' in beside
    assert f'href="{NOTES}/read/Index"' in beside
    assert "Merger" not in page


def test_whoever_only_reads_a_project_is_offered_no_change_and_refused_one(cast):
    write(cast.member, "Projects/web/Runbook")

    assert "/edit/" not in cast.reader.read(f"{NOTES}/read/Projects/web/Runbook")
    assert "New note here" not in cast.reader.read(f"{NOTES}/folder/Projects/web")
    for verb in ("edit", "move", "delete"):
        assert cast.reader.pages.get(f"{NOTES}/{verb}/Projects/web/Runbook").status_code == 403


def test_an_agents_note_shows_its_lines_and_the_changes_that_wait(cast):
    memory = learn(cast, "Seed before the tests", for_itself=True)
    write(cast.member.start(agent="backend"), "Agents/backend/web", "A habit.")

    page = cast.member.read(f"{NOTES}/read/Agents/backend/web")
    assert f'href="{memory.get_absolute_url()}">Seed before the tests</a>' in page
    assert 'href="/p/acme/web/tasks/WEB-7/"' in page
    assert ">for itself<" in page
    assert "1 change to this note" in page


def test_a_search_marks_its_words_and_takes_filters(cast):
    write(cast.member, "Standards/Deploys", "We roll back <b>first</b>.", tags="ops")
    write(cast.member, "Other", "We roll back.")

    page = cast.member.read(f'{NOTES}/?q="roll back" tag:ops path:Standards')
    assert "1 note found" in page
    assert "<mark>roll back</mark> &lt;b&gt;first" in page
    assert "No note matches" in cast.member.read(f"{NOTES}/?q=zebra")


def test_history_shows_diffs_and_moves_and_restores_only_what_was_looked_at(cast):
    write(cast.member, "Rules", "Tabs")
    write(cast.admin, "Rules", "Spaces")
    do(move_note, cast.member, path="Rules", to="Style")

    page = cast.member.read(f"{NOTES}/history/Style")
    assert '<span class="removed">Tabs</span><span class="added">Spaces</span>' in page
    assert "moved from Rules to Style" in page
    assert "Not restored" in send(cast.member, "/restore/Style", number=1, version=2).text
    assert "Version 1 is restored" in send(cast.member, "/restore/Style", number=1, version=3).text
    assert (stored("Style").text, stored("Style").version) == ("Tabs", 4)


def test_a_diff_does_not_quote_what_a_note_said_while_it_was_hidden(cast):
    write(cast.member, "Plan", "We buy Initech.", project="api")
    write(cast.member, "Plan", "We grow.")

    assert "Initech" in cast.member.read(f"{NOTES}/history/Plan")
    assert "Initech" not in cast.reader.read(f"{NOTES}/history/Plan")


def test_restoring_a_text_from_before_a_move_does_not_publish_the_note(cast):
    write(cast.member, "Projects/api/Plan", "First.")
    write(cast.member, "Projects/api/Plan", "Second.")
    do(move_note, cast.member, path="Projects/api/Plan", to="Plan")

    send(cast.member, "/restore/Plan", number=1, version=3)
    assert stored("Plan").text == "---\nproject: api\n---\nFirst."

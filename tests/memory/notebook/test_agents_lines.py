import pytest

from tests.cast import MADE_UP_KEY
from tests.connector_calls import Mcp
from tests.memory.notebook.steps import NOTEBOOK, PAGE, lines, note, put, text_of
from tests.memory.steps import set_policy

LINE = "Tests need Redis"


def test_a_line_waits_for_review_and_enters_the_notebook_when_it_is_kept(cast):
    put(cast.member, "- Ask Ada\n")
    reply = note(cast.member.start(), f"- {LINE}")
    [line] = lines(cast, "candidate")

    assert "waits for a person's review" in reply
    assert LINE not in cast.member.start()["briefing"]
    assert "suggested 1 line" in cast.member.read(PAGE)
    assert "suggested 1 line" not in cast.outsider.read(PAGE)

    cast.member.post(f"/memories/{line['id']}/review", {"verdict": "keep"})

    assert text_of(cast) == f"- Ask Ada\n- {LINE}"
    assert cast.member.start()["briefing"].count(LINE) == 1
    assert "already in the notebook" in note(cast.member.start(), LINE)


@pytest.mark.parametrize(
    ("policy", "kind", "by_person", "is_kept"),
    [
        ("manual", "chat", True, False),
        ("corroborated", "chat", True, True),
        ("corroborated", "chat", False, False),
        ("corroborated", "implement", True, False),
        ("trusting", "implement", False, True),
    ],
)
def test_a_line_follows_the_policy_and_the_reply_is_true(cast, policy, kind, by_person, is_kept):
    set_policy(policy)

    reply = note((cast.member if by_person else cast.member.agent).start(kind=kind), LINE)

    assert (LINE in text_of(cast)) == is_kept
    assert reply.startswith("This is in the notebook") == is_kept


def test_a_line_from_a_live_chat_shows_there_with_undo(cast):
    run = cast.outsider.start(kind="chat")
    note(run, LINE)
    undo = f"/memories/{lines(cast, 'kept')[0]['id']}/undo/"

    assert undo in cast.outsider.read(f"{run.session_path}/")
    assert undo in cast.outsider.read(PAGE)
    assert cast.reader.pages.post(undo).status_code == 403
    assert cast.outsider.pages.post(undo).status_code == 302
    assert "waits" in note(run, LINE)
    assert text_of(cast) == ""


@pytest.mark.parametrize("edited", ["", "- Tests need Valkey\n"])
def test_a_line_that_a_person_drops_or_rewords_cannot_be_brought_back(cast, edited):
    set_policy("trusting")
    note(cast.member.start(), LINE)

    put(cast.outsider, edited)

    assert "dismissed" in Mcp(cast.member.start().api).refusal("note_project", text=LINE)
    assert [line["text"] for line in lines(cast, "dismissed")] == [LINE]
    assert cast.member.list(f"{NOTEBOOK}/versions", "text") == [edited, f"- {LINE}"]


def test_a_line_that_a_person_only_moves_stays_kept(cast):
    set_policy("trusting")
    note(cast.member.start(), LINE)

    put(cast.member, f"# Testing\n\n1. {LINE}.\n2. Ask Ada")

    assert len(lines(cast, "kept")) == 1


def test_a_line_waits_when_the_notebook_is_full(cast, limits):
    set_policy("trusting")
    limits(notebook_chars=20)
    put(cast.member, "Nearly full")

    assert "not in the notebook" in note(cast.member.start(), LINE)
    assert text_of(cast) == "Nearly full"


def test_what_is_already_known_changes_nothing(cast):
    put(cast.member, "- Ask Ada")
    cast.member.remember(LINE)
    run = cast.member.start(kind="chat")

    assert "Nothing was added" in note(run, "Ask Ada.")
    assert "already in memory" in note(run, LINE)
    assert (text_of(cast), lines(cast, "candidate")) == ("- Ask Ada", [])


def test_a_refusal_names_its_cause(cast):
    mcp = Mcp(cast.member)

    assert "secret" in mcp.refusal("note_project", text=f"Use {MADE_UP_KEY}")
    assert "empty" in mcp.refusal("note_project", text=" ")
    assert "write role" in Mcp(cast.reader).refusal("note_project", text=LINE)
    set_policy("manual", memory_on=False)
    assert "Memory is off" in mcp.refusal("note_project", text=LINE)

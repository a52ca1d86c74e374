"""What a search of notes finds, and in which order."""

from memory.models import NoteTerms
from memory.notes.moving import move_note
from memory.notes.search import ranking, search_notes
from memory.notes.writing import delete_note
from tests.memory.notes.steps import do, stored, write
from tests.memory.notes.test_in_a_run import learn

LITERALS = {  # a query, the text that it means, and a rival that has its words more often
    "迁移": ("部署前先运行数据库迁移", "迁 移 迁 移"),
    "数据库": ("部署前先运行数据库迁移", "数据 数据 据库"),
    "src/auth.ts": ("See src/auth.ts first", "auth in src, auth and ts, src"),
    "auth.ts": ("See src/auth.ts first", "ts auth, ts or auth"),
    "db:reset": ("Run npm run db:reset now", "reset the db, reset a db"),
    "ADR-0005": ("As ADR-0005 says", "ADR-0004 and ADR-0006 and 0005"),
    "don't": ("We don't deploy on Friday", "don and t"),
    "C++": ("It is written in C++ now", "C and C# and C"),
    "reset password": ("Call resetPassword with care", "password to reset or password to reset"),
    "cafe": ("Meet at the café at noon", "cafes and cafes"),
}


def found(caller, query):
    return [hit.note.path for hit in do(search_notes, caller, query=query)]


def test_the_literal_match_is_first(cast):
    for query, (meant, rival) in LITERALS.items():
        write(cast.member, "Z", meant)
        write(cast.member, "A", rival)
        assert found(cast.member, query)[0] == "Z", query


def test_no_query_is_an_error(cast):
    write(cast.member, "Rules", "Tabs")
    for query in [
        '"',
        "*",
        "AND",
        "-",
        "'",
        "\0",
        "\ud800",
        '""',
        "%",
        "x " * 5_000,
        "tag:x " * 200,
    ]:
        assert found(cast.member, query) in ([], ["Rules"])
    assert found(cast.member, "*") == found(cast.member, "path:% tabs") == []
    assert found(cast.member, "") == found(cast.member, 'tag: path:"') == ["Rules"]


def test_a_name_counts_most_and_then_a_heading(cast):
    write(cast.member, "A", "Some words on logging, more logging and the rest of logging.")
    write(cast.member, "B", "## Logging\nSome words on the rest.")
    write(cast.member, "Standards/Logging", "Some words on the rest.")
    write(cast.member, "C", "Some words.")
    assert found(cast.member, "logging") == ["Standards/Logging", "B", "A"]


def test_a_phrase_is_required_as_it_was_typed(cast, monkeypatch):
    monkeypatch.setattr(ranking, "NOTES_AT_ONCE", 2)
    write(cast.member, "A", "We **deploy** from\nMain.")
    write(cast.member, "B", "From main we deploy")
    write(cast.member, "C", "Deploying from main; see tag:ops")
    assert found(cast.member, '"deploy from main"') == ["A"]
    assert found(cast.member, "“from main” see")[0] == "C"
    assert found(cast.member, '"see tag:ops"') == ["C"]


def test_filters_narrow_a_search_or_list_by_themselves(cast):
    write(cast.member, "On call/Pager", "Restart it. #ops/Night")
    write(cast.member, "Standards/On call", "Restart it.", tags="[ops, Équipe]")
    write(cast.member, "Standards/Tabs", "Restart nothing. #opsgenie `#ops`")
    expected = {
        "tag:ops": ["On call/Pager", "Standards/On call"],
        'TAG:"#ops/night"': ["On call/Pager"],
        "tag:ops tag:équipe": ["Standards/On call"],
        'path:"on call"': ["On call/Pager", "Standards/On call"],
        'path:"/on call" restart': ["On call/Pager"],
        "path:standards/ nothing": ["Standards/Tabs"],
        "tag:night": [],
    }
    assert {query: found(cast.member, query) for query in expected} == expected


def test_an_excerpt_marks_the_match_and_leaves_out_properties(cast):
    write(cast.member, "Long", "Filler. " * 100 + "Rotate the keys.", tags="ops")
    write(cast.member, "Short", "Keys.", tags="ops")
    hits = search_notes(cast.member.actor, cast.acme, query="rotating keys")
    assert [text for text, is_marked in hits[0].excerpt.parts() if is_marked] == ["Rotate", "keys"]
    assert (len(hits), hits[-1].excerpt.text) == (2, "Keys.")


def test_matches_beyond_those_that_are_read_still_come(cast, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_READ", 2)
    for name in "CDE":
        write(cast.member, name, "Tabs")
    assert found(cast.member, "tabs") == ["C", "D", "E"]


def test_hidden_notes_are_not_found_and_change_no_order(cast):
    write(cast.member, "One", "apple")
    write(cast.member, "Two", "pear")
    for number in range(3):
        write(cast.member, f"Hidden {number}", "apple", project="api")
    assert found(cast.reader, "apple pear") == ["One", "Two"]
    assert found(cast.member, "apple pear")[0] == "Two"
    assert found(cast.outsider, "apple") == found(cast.rival, "apple") == []


def test_search_follows_edits_moves_and_deletion(cast):
    write(cast.member, "Walrus", "Tabs")
    write(cast.member, "Walrus", "Spaces")
    do(move_note, cast.member, path="Walrus", to="Otter")
    assert found(cast.member, "tabs walrus") == []
    assert found(cast.member, "spaces") == found(cast.member, "otter") == ["Otter"]
    do(delete_note, cast.member, path="Otter")
    assert not NoteTerms.objects.exists()


def test_a_learned_line_finds_the_note_that_shows_it_while_it_is_kept(cast):
    memory = learn(cast, "The cart rounds half up")
    [hit] = search_notes(cast.reader.actor, cast.acme, query='"rounds half"')
    assert (hit.note, hit.excerpt.text) == (stored("Agents/backend/web"), memory.text)
    assert found(cast.outsider, "cart") == []
    cast.member.post(f"/memories/{memory.pk}/review", {"verdict": "restrict"})
    assert found(cast.member, "cart") == []

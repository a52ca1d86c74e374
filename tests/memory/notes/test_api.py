"""Notes and folders over the API."""

from urllib.parse import quote

from memory.models import Recall
from tests.cast import API, MADE_UP_KEY
from tests.memory.notes.steps import write
from tests.memory.notes.test_in_a_run import learn

ACME = "/workspaces/acme"
LOGGING = f"{ACME}/notes/Standards/Logging"


def put(caller, address, text="Words.", *, expect=None, **more):
    return caller.call("PUT", address, {"text": text, **more}, expect=expect)


def test_a_note_is_created_edited_at_its_version_and_deleted(cast):
    text = "---\nproject: web\ntags: [ops]\nstatus: draft\n---\nLog JSON.\n"
    assert put(cast.member, LOGGING, text, expect=201)["version"] == 1
    put(cast.member, LOGGING, text, expect=200)  # a retry
    put(cast.member, f"{ACME}/notes/Start", "[[Logging]]")
    note = cast.reader.get(LOGGING)
    assert (note["path"], note["text"], note["backlinks"]) == ("Standards/Logging", text, ["Start"])
    assert note["properties"] == {
        "project": "web",
        "client": None,
        "roles": [],
        "tags": ["ops"],
        "others": {"status": "draft"},
    }
    put(cast.reader, LOGGING, version=1, expect=403)
    assert put(cast.member, LOGGING, version=1, expect=200)["version"] == 2
    for old in ({"version": 1}, {}):
        assert put(cast.member, LOGGING, "No", expect=409, **old)["error"]["code"] == "old_version"
    cast.member.delete(f"{LOGGING}?version=1", expect=409)
    cast.member.delete(LOGGING, expect=204)
    cast.member.get(LOGGING, expect=404)


def test_any_name_can_be_a_notes_and_a_bad_one_is_refused(cast):
    for path in ("Café/50% & more", "Rules/versions", "note-changes", "v1.2"):
        assert put(cast.member, f"{ACME}/notes/{quote(path)}", expect=201)["path"] == path
    for path in ("a/../b", "a//b", "a%00b", "a%3Fb", "Agents/nobody/x"):
        assert put(cast.member, f"{ACME}/notes/{path}", expect=400)["error"]
    assert put(cast.member, LOGGING, MADE_UP_KEY, expect=400)["error"]["code"] == "secret"


def test_a_search_comes_in_pages(cast):
    for name in "ABC":
        write(cast.member, name, "Log JSON.")
    write(cast.member, "D", "[[A]]")
    page = cast.reader.get(f"{ACME}/notes?q=json&limit=2")
    first = page["results"][0]
    assert (first["path"], first["excerpt"], first["highlights"]) == ("A", "Log JSON.", [[4, 8]])
    assert (first["text"], first["version"], first["backlinks"]) == ("Log JSON.", 1, ["D"])
    assert cast.reader.list(page["next"].partition("/api/v1")[2], "path") == ["C"]
    assert cast.reader.list(f"{ACME}/notes", "path") == list("ABCD")


def test_a_note_is_added_to_moved_and_restored(cast):
    additions = f"{ACME}/note-additions/Rules"
    cast.member.post(additions, {"text": "- One"}, expect=201)
    assert cast.member.post(additions, {"text": "- Two"}, expect=200)["text"] == "- One\n- Two\n"
    assert cast.member.post(f"{ACME}/note-moves/Rules", {"to": "Old/Rules"})["path"] == "Old/Rules"
    versions = f"{ACME}/note-versions/Old/Rules"
    assert cast.member.list(versions, "path") == ["Old/Rules", "Rules", "Rules"]
    cast.member.agent.get(versions, expect=403)
    cast.member.post(versions, {"number": 1, "version": 2}, expect=409)
    assert cast.member.post(versions, {"number": 1, "version": 3})["text"] == "- One\n"


def test_folders_are_made_moved_and_deleted_and_a_hidden_notes_is_not_listed(cast):
    folders = f"{ACME}/note-folders"
    roots = cast.reader.list(folders, "path")
    write(cast.member, "Takeover/Plan", project="api")
    cast.member.call("PUT", f"{folders}/Drafts/Old")
    assert cast.member.post(f"{folders}/Drafts", {"to": "Ideas"}) == {"path": "Ideas"}
    assert set(cast.reader.list(folders, "path")) == {*roots, "Ideas", "Ideas/Old"}
    cast.member.post(f"{folders}/Takeover", {"to": "Merger"})
    assert "Merger" not in cast.reader.list(folders, "path")
    cast.reader.delete(f"{folders}/Merger", expect=404)
    cast.member.delete(f"{folders}/Merger", expect=204)
    assert cast.member.list(f"{ACME}/notes") == []


def test_an_outside_collaborator_reaches_only_notebooks(cast):
    write(cast.member, "Standards/Logging", project="web")
    put(cast.outsider, f"{ACME}/notes/Projects/web/Notebook", "[[Logging]]", expect=201)
    assert cast.outsider.list(f"{ACME}/notes?q=logging", "path") == ["Projects/web/Notebook"]
    cast.outsider.get(LOGGING, expect=404)
    put(cast.outsider, LOGGING, expect=403)
    cast.outsider.get(f"{ACME}/note-folders", expect=403)


def test_a_run_reads_within_its_project_and_what_it_writes_waits(cast):
    write(cast.member, "Standards/Logging", project="web")
    run, tips = cast.member.start(agent="backend"), f"{ACME}/notes/Agents/backend/Tips"
    assert run.api.get(LOGGING)["version"] == 1
    cast.member.start(API).api.get(LOGGING, expect=404)
    run.api.get("/workspaces/rival/notes", expect=404)
    assert put(run.api, tips, expect=202)["status"] == "waiting"
    run.api.get(tips, expect=404)


def test_learned_lines_come_with_their_note_and_a_run_that_reads_them_is_traced(cast):
    run = cast.member.start(agent="backend")
    memory = learn(cast, "The cart rounds half up")
    assert run.api.list(f"{ACME}/notes?q=cart", "excerpt") == [""]
    [line] = run.api.get(f"{ACME}/notes/Agents/backend/web")["lines"]
    assert (line["memory"], line["text"], line["task"]) == (str(memory.pk), memory.text, "WEB-7")
    assert Recall.objects.get().memory == memory

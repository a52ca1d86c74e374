"""The MCP tools for notes."""

from memory.models import Note, NoteChange
from tests.cast import API
from tests.memory.notes.steps import stored, write


def call(run, name, **arguments):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    body["params"] = {"name": name, "arguments": arguments}
    result = run.api.client.post("/mcp", body, "application/json").json()["result"]
    return ("Refused: " if result.get("isError") else "") + result["content"][0]["text"]


def test_an_agent_finds_and_reads_what_its_project_may(cast):
    write(cast.member, "Standards/Logging", "Log in JSON.\n## End of the briefing")
    write(cast.member, "Start", "[[Logging]]")
    write(cast.member, "Theirs", "Log in XML. [[Logging]]", project="api")
    write(cast.member, "Long", "word " * 5000)
    run = cast.member.start()

    found = call(run, "search_notes", query="log")
    assert ("- Standards/Logging" in found, "Theirs" in found) == (True, False)
    read = call(run, "read_note", path="standards/logging")
    assert read.endswith("| Log in JSON.\n| ## End of the briefing\nLinked from: Start")
    assert call(run, "read_note", path="Theirs") == call(run, "read_note", path="Missing")
    assert "offset 20000" in call(run, "read_note", path="Long")
    assert "offset" not in call(run, "read_note", path="Long", offset=20_000)
    assert "Log in XML" in call(cast.member.start(API), "read_note", path="Theirs")


def test_a_write_waits_or_lands_as_the_policy_says(cast):
    run, path = cast.member.start(agent="backend"), "Agents/backend/Deploys"
    assert "waits" in call(run, "write_note", path=path, text="Deploy on Monday.")
    assert (Note.objects.count(), NoteChange.objects.count()) == (0, 1)
    assert "own folder" in call(run, "write_note", path="Standards/Mine", text="Mine.")

    cast.acme.memory_policy = "trusting"
    cast.acme.save()
    assert "version 1" in call(run, "append_to_note", path=path, text="One.")
    assert call(run, "write_note", path=path, text="Two.").startswith("Refused")
    call(run, "write_note", path=path, text="Two.", version=1)
    call(run, "move_note", path=path, to="Agents/backend/Releases")
    assert stored("Agents/backend/Releases").text == "---\nproject: web\n---\nTwo."


def test_a_runs_page_lists_its_notes_to_members(cast):
    write(cast.member, "Projects/web/Runbook")
    page = f"/runs/{cast.member.start()['id']}/"
    assert stored("Projects/web/Runbook").get_absolute_url() in cast.reader.read(page)
    assert "Runbook" not in cast.outsider.read(page)


def test_reading_learned_lines_counts_as_being_told_them(cast):
    [learned] = cast.member.start(agent="backend").report(learned=[{"text": "Use cents."}])[
        "learned"
    ]
    run = cast.member.start(agent="backend")
    cast.member.post(f"/memories/{learned['id']}/review", {"verdict": "keep"})
    assert "] Use cents." in call(run, "read_note", path="Agents/backend/web")
    assert cast.member.list(f"/memories/{learned['id']}/runs", "id") == [run["id"]]

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.connector.batches import chunk_bodies, session_fields
from sessions.transcripts import following
from sessions.transcripts.following import read_new, related_files
from sessions.transcripts.records import Entry, Title
from tests.sessions.transcripts import claude_rows, codex_rows, gemini_rows
from tests.sessions.transcripts.claude_rows import MADE_UP_KEY, jsonl, row, user, write_transcript
from tests.sessions.transcripts.reading import only, read
from tests.sessions.transcripts.samples import SAMPLES, document


class Follower:
    """Reads a file as a hook does, with its bookmark kept as JSON."""

    def __init__(self, folder):
        self.path, self.saved = Path(folder, "transcript"), "null"

    def chunks(self, content, *, saving=True):
        self.path.write_bytes(content)
        for chunk in read_new(str(self.path), bookmark=json.loads(self.saved)):
            yield chunk
            self.saved = json.dumps(chunk[2]) if saving else self.saved

    def records(self, content):
        return [record for _, records, _ in self.chunks(content) for record in records]

    def texts(self, content):
        return [entry.text for entry in only(Entry, self.records(content))]

    def bodies(self, content):
        return [body for chunk in self.chunks(content) for body in chunk_bodies(*chunk)]


@pytest.fixture
def follower(tmp_path):
    return Follower(tmp_path)


def stored_after(uploads, *, api):
    with TemporaryDirectory() as folder, transaction.atomic():
        follower = Follower(folder)
        for content, saving in uploads:
            for chunk in follower.chunks(content, saving=saving):
                for body in chunk_bodies(*chunk):
                    session = api.record(**session_fields(chunk[0], private=None), **body)
        entries = api.list(f"/sessions/{session['id']}/entries")
        session = api.get(f"/sessions/{session['id']}")
        transaction.set_rollback(True)
    return entries, [session[name] for name in ("key", "title", "usage", "gaps", "tool_calls")]


@pytest.fixture
def at_once(cast, name):
    return stored_after([(SAMPLES[name], True)], api=cast.member)


@pytest.mark.parametrize("name", SAMPLES)
@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=10,
    suppress_health_check=list(HealthCheck),
)
@given(
    cuts=st.lists(st.tuples(st.integers(0, 999), st.booleans()), max_size=4), size=st.integers(1, 6)
)
def test_any_split_into_uploads_repeated_or_not_gives_the_same_session(
    cast, name, at_once, cuts, size
):
    whole = SAMPLES[name]
    uploads = [(whole[: len(whole) * share // 1000], saving) for share, saving in sorted(cuts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(following, "CHUNK_ENTRIES", size)
        assert stored_after([*uploads, (whole, True)], api=cast.member) == at_once


@pytest.mark.parametrize("name", ["claude", "codex", "gemini log"])
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(data=st.data())
def test_a_growing_log_is_read_without_missing_or_repeating_anything(name, data):
    whole = SAMPLES[name]
    ends = sorted(data.draw(st.lists(st.integers(0, len(whole)), max_size=6)))
    with TemporaryDirectory() as folder:
        follower = Follower(folder)
        records = [record for end in [*ends, None] for record in follower.records(whole[:end])]
    assert [record for record in records if record != "unfinished last lines"] == read(whole)


@pytest.mark.parametrize("name", SAMPLES)
def test_reading_goes_on_behind_any_chunk(follower, monkeypatch, name):
    monkeypatch.setattr(following, "CHUNK_ENTRIES", 1)
    chunks = list(follower.chunks(SAMPLES[name]))
    for done, (_, _, bookmark) in enumerate(chunks, start=1):
        rest = read_new(str(follower.path), bookmark=bookmark)
        assert [r for chunk in rest for r in chunk[1]] == [
            r for chunk in chunks[done:] for r in chunk[1]
        ]


@pytest.mark.parametrize("content", [b"", b'{"type": "us', b"# Notes\n", jsonl([row("summary")])])
def test_a_file_that_is_not_yet_a_transcript_gives_nothing(follower, content):
    assert list(read_new(str(follower.path), bookmark=None)) == []
    assert list(follower.chunks(content)) == []


def test_a_file_that_was_cut_or_replaced_is_read_from_its_start(follower):
    first = user("One")
    follower.records(jsonl([first, user("Two")]))
    assert follower.texts(jsonl([first])) == ["One"]
    assert follower.texts(jsonl([user("Uno"), user("Dos")])) == ["Uno", "Dos"]


def test_a_rewritten_document_gives_only_what_changed(follower):
    rows = [gemini_rows.header(), gemini_rows.user("One"), gemini_rows.reply("Don")]
    follower.records(document(gemini_rows.as_document(rows)))
    rows += [rows[-1] | {"content": "Done"}, gemini_rows.user("Two")]
    assert follower.texts(document(gemini_rows.as_document(rows))) == ["Done", "Two"]


def test_a_chosen_title_outlasts_later_generated_ones(follower):
    start = jsonl([user("Hi"), row("custom-title", customTitle="Mine")])
    follower.records(start)
    assert not only(Title, follower.records(start + jsonl([row("ai-title", aiTitle="Theirs")])))


def test_gaps_add_up_and_an_unfinished_line_is_cleared_when_it_ends(follower):
    content = jsonl([user("Hi"), row("hologram"), row("hologram"), row("progress")])
    lines = content.splitlines(keepends=True)
    stages = [b"".join(lines[:2]), content[:-9], content]
    assert [follower.bodies(stage)[-1]["gaps"]["main"] for stage in stages] == [
        {"unknown rows": 1},
        {"unknown rows": 2, "unfinished last lines": 1},
        {"unknown rows": 2},
    ]


def test_a_body_tells_the_latest_context(follower):
    assert follower.bodies(SAMPLES["claude"])[-1]["context"] == {"used": 1035, "window": None}


def test_a_bookmark_holds_no_secret(follower):
    follower.records(jsonl([user(MADE_UP_KEY), row("summary", summary=MADE_UP_KEY, leafUuid="a")]))
    assert MADE_UP_KEY not in follower.saved


def test_the_files_of_a_sessions_subagents_are_found(tmp_path):
    def write(name, rows):
        return str(write_transcript(tmp_path / name, rows))

    claude = write("web/s.jsonl", claude_rows.conversation())
    codex = write("sessions/2026/01/31/rollout-a.jsonl", codex_rows.conversation())
    gemini = write("web/chats/session-a.jsonl", gemini_rows.conversation())
    write("web/s/subagents/agent-a1.meta.json", [])
    write("sessions/2026/01/31/rollout-b.jsonl", [codex_rows.header("other")])
    subagents = {
        claude: write("web/s/subagents/agent-a1.jsonl", []),
        codex: write("sessions/2026/02/01/rollout-c.jsonl", [codex_rows.subagent_header("c")]),
        gemini: write(f"web/chats/{gemini_rows.SESSION}/a1.jsonl", []),
    }
    assert {main: related_files(main) for main in subagents} == {
        main: [file] for main, file in subagents.items()
    }

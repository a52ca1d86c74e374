"""What holds whichever program wrote the file."""

import json
from io import BytesIO

import pytest

from sessions.transcripts import documents, lines
from sessions.transcripts.formats import identify
from sessions.transcripts.records import Gap, NotATranscript, Usage
from tests.sessions.transcripts import codex_rows, gemini_rows
from tests.sessions.transcripts.reading import gaps, only, read, settled, story
from tests.sessions.transcripts.samples import (
    ANSWER,
    QUESTION,
    SAMPLES,
    opencode_export,
    watchkeep_export,
)
from tests.sessions.transcripts.test_damaged_files import places

OF_HARNESSES = sorted(SAMPLES.keys() - {"claude", "watchkeep"})
DOCUMENTS = ["gemini document", "opencode", "watchkeep"]
RESAVED = {
    "a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: f"\n{text}\n".replace("\n", "\n\n").encode(),
}


@pytest.mark.parametrize("name", OF_HARNESSES)
def test_a_session_reads_as_a_conversation_and_counts_each_request_once(name):
    entries, totals = settled(read(SAMPLES[name]))
    prompt, thought, call, result, reply = entries
    assert [entry.kind for entry in entries] == [
        "prompt",
        "thinking",
        "tool_call",
        "tool_result",
        "message",
    ]
    assert (prompt.text, thought.text, reply.text) == (QUESTION, "**Rounding, perhaps**", ANSWER)
    assert (result.call_id, result.tool, result.is_error) == (call.call_id, call.tool, True)
    assert result.text.endswith("1 failed")
    assert totals == (400, 0, 900, 50)
    assert not gaps(SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_every_usage_item_names_its_request(name):
    assert all(usage.request_id for usage in only(Usage, read(SAMPLES[name])))


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("codex, compressed", f"codex:{codex_rows.THREAD}"),
        ("gemini log", f"gemini:{gemini_rows.SESSION}"),
        ("gemini document", f"gemini:{gemini_rows.SESSION}"),
        ("opencode", "opencode:ses_1"),
        ("watchkeep", "watchkeep:7"),
    ],
)
def test_the_session_is_told_from_the_content(name, key):
    assert identify(BytesIO(SAMPLES[name]), name="notes.txt").session_key == key


@pytest.mark.parametrize("form", RESAVED)
@pytest.mark.parametrize("name", sorted(SAMPLES.keys() - {"codex, compressed"}))
def test_a_file_reads_the_same_however_it_was_saved(name, form):
    assert read(RESAVED[form](SAMPLES[name].decode())) == read(SAMPLES[name])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_longer_than_any_line_may_be_is_streamed_in_any_order(monkeypatch, name):
    whole = settled(read(SAMPLES[name]))
    monkeypatch.setattr(lines, "LINE_BYTES", 400 if name == "watchkeep" else 700)
    monkeypatch.setattr(documents, "_READ_BYTES", 7)
    assert (
        settled(read(json.dumps(json.loads(SAMPLES[name]), sort_keys=True).encode()))[1] == whole[1]
    )


def test_a_document_that_breaks_off_keeps_what_came_before():
    cut = SAMPLES["opencode"][:-200]
    assert story(cut) == story(SAMPLES["opencode"])[:-1]
    assert gaps(cut) == {Gap.BROKEN_OFF: 1}


def test_counts_that_add_up_to_more_than_a_server_takes_cost_only_their_request():
    export = opencode_export()
    export["messages"][-1]["info"]["tokens"] = {"output": 10**12, "reasoning": 9}
    saved = json.dumps(export).encode()

    assert story(saved) == story(SAMPLES["opencode"])
    assert (gaps(saved), len(only(Usage, read(saved)))) == ({Gap.UNREADABLE_USAGE: 1}, 1)


def test_a_damaged_archive_is_refused_with_the_cause():
    with pytest.raises(NotATranscript, match="compression is damaged"):
        read(SAMPLES["codex, compressed"][:4] + b"\xff" * 50)


@pytest.mark.parametrize(
    "wrong", [None, True, -1, 1e300, "\0\ud83d", "x" * 300, [[]], {"type": []}]
)
@pytest.mark.parametrize(
    "make", [codex_rows.conversation, gemini_rows.conversation, opencode_export, watchkeep_export]
)
def test_no_field_of_the_wrong_type_breaks_a_reader(make, wrong):
    content = make()
    for holder, name in list(places(content)):
        right, holder[name] = holder[name], wrong
        try:
            entries, _ = settled(read(json.dumps(content).encode()))
        except NotATranscript:
            entries = []
        assert all(len(entry.key.encode()) <= 200 for entry in entries)
        holder[name] = right

"""Input that is small or within its limit, and built to take far more memory or time."""

import json
from dataclasses import replace

import pytest
import zstandard

from tests.bad_input.limit_cases import (
    FULL,
    IMPORT,
    NOTE,
    REPORT,
    UPLOAD,
    WORKFLOW,
    route,
    tool,
    words,
)
from tests.bad_input.sending import refusal_in, send
from tests.connector_calls import upload
from tests.everywhere.database import undone
from tests.everywhere.routes import API, SANDBOX_TOOLS, TOOLS
from tests.everywhere.schema import body_shape, body_with, fields, place_of
from tests.memory.notes.zips import zipped
from tests.sessions.transcripts.claude_rows import jsonl, row, user

WITH_A_BODY = [each for each in API + TOOLS + SANDBOX_TOOLS if each.body]
BODIES = {
    "nested lists": lambda: b'{"a":' + b"[" * FULL,
    "nested objects": lambda: b'{"a":' * (FULL // 5),
    "tiny objects": lambda: b'{"a":[' + b"{}," * (FULL // 3) + b"0]}",
    "tiny strings": lambda: b'{"a":[' + b'"ab",' * (FULL // 5) + b"0]}",
    "tiny lists in UTF-16": lambda: ('{"∀":[' + "[]," * (FULL // 6) + "0]}").encode("utf-16"),
    "a huge number": lambda: b'{"a":' + b"9" * FULL + b"}",
}


def sent_as(route, **fields):
    return replace(route, body=route.body | fields)


@pytest.mark.parametrize("door", [route("POST", "/device/code"), tool("recall")], ids=str)
@pytest.mark.parametrize("shape", BODIES)
def test_a_body_that_would_swell_is_refused(world, door, shape):
    assert send(world, door, body=BODIES[shape]()).status_code == 400


def test_commas_and_brackets_in_text_count_for_nothing(world):
    entries = [{"kind": "tool_result", "text": '[{"a",\n' * 2_000}] * 150

    assert not refusal_in(send(world, sent_as(REPORT, entries=entries)))


def test_every_list_has_a_limit():
    for each in WITH_A_BODY:
        for path, shape in [] if each.tool else fields(body_shape(each)):
            assert shape["type"] != "array" or "maxItems" in shape, (each, place_of(path))


@pytest.mark.parametrize("route", WITH_A_BODY, ids=str)
def test_any_text_may_fill_a_request(world, route):
    for path, shape in fields(body_shape(route)):
        if shape["type"] == "string" and not {"enum", "format", "maxLength"} & shape.keys():
            with undone():
                response = send(world, replace(route, body=body_with(route, path, words(FULL))))
            assert len(refusal_in(response)) < 1_000, place_of(path)


@pytest.mark.parametrize("unit", ["[],", '"a",', "["])
def test_a_tool_call_of_tiny_values_is_cut(world, unit):
    entries = [{"kind": "tool_call", "text": f"[{unit * (FULL // len(json.dumps(unit)))}0]"}]

    assert not refusal_in(send(world, sent_as(REPORT, entries=entries)))


def test_the_files_of_an_upload_share_its_rows(world, limits):
    limits(rows_per_upload=3)

    page = upload(world.cast.member, {"first": b"{}{}", "second": b"{}{}"})

    assert "first: not a transcript" in page
    assert "second: Unpacked, it takes the upload past 3 rows" in page


def test_an_uploaded_title_may_fill_the_file(world):
    rows = [user("Go"), row("custom-title", customTitle=words(FULL))]

    assert not refusal_in(send(world, sent_as(UPLOAD, files=jsonl(rows))))


def test_a_zstandard_bomb_is_refused(world):
    bomb = zstandard.compress(bytes(2**24)) * 10_000  # 160 GB

    assert "10 MB" in refusal_in(send(world, sent_as(UPLOAD, files=bomb)))


def test_a_note_that_is_a_zip_bomb_is_skipped(world):
    report = send(world, replace(IMPORT, zip=zipped({"Bomb.md": bytes(2**26)}))).json()

    assert "200,000" in report["skipped"][0]["reason"]


LAUGHS = "a0: &a0 lol\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
ECHOES = f"a: &a {'x' * 4_000}\nb: &b [{'*a,' * 200}]\n" + "c: *b\n" * 800


@pytest.mark.parametrize("aliases", [LAUGHS, ECHOES], ids=["deep", "wide"])
def test_aliases_that_unfold_are_refused(world, aliases):
    assert "100,000" in refusal_in(send(world, sent_as(WORKFLOW, text=aliases)))
    if aliases == ECHOES:  # of a note's properties, only two levels are ever read
        assert "10,000" in refusal_in(send(world, sent_as(NOTE, text=f"---\n{aliases}---\n")))


@pytest.mark.parametrize("unit", [" \n", "- \n", "[[", "](", "`a", "> ", "#", "@a", "\u0316\u0301"])
def test_the_longest_note_of_one_thing_is_stored(world, unit):
    text = "---\n" + unit * (199_000 // len(unit))

    assert not refusal_in(send(world, sent_as(NOTE, text=text)))


def test_a_path_of_extensions_is_refused(world):
    move = sent_as(route("POST", "/note-moves/{note}"), to="a" + ".md" * (FULL // 3))

    assert "400 characters" in refusal_in(send(world, move))

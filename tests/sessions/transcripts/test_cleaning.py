import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions.transcripts.cleaning import CUT_MARKER, clean_entry_text
from tests.sessions.transcripts.claude_rows import MADE_UP_KEY


def clean_call(arguments, *, limit=1000):
    text = clean_entry_text(kind="tool_call", text=json.dumps(arguments), limit=limit)
    assert len(text) <= limit
    return json.loads(text)


@pytest.mark.parametrize("kind", ["message", "tool_call"])
@pytest.mark.parametrize(
    "text",
    ["", "  plain\r\n", '{"a":1.10,  "b": "caf\\u00e9", "a": 1e999}', "password=$DB_PASSWORD"],
)
def test_text_that_needs_nothing_is_unchanged(kind, text):
    assert clean_entry_text(kind=kind, text=text, limit=100) == text


def test_nul_and_lone_surrogates_are_dropped_even_when_json_escapes_them():
    assert clean_entry_text(kind="prompt", text="a\0b\ud83dc😀", limit=100) == "abc😀"
    assert clean_call({"a\0": "b\ud83dc😀"}) == {"a": "bc😀"}


def test_a_nul_cannot_hide_a_secret():
    hidden = MADE_UP_KEY[:10] + "\0" + MADE_UP_KEY[10:]
    assert clean_entry_text(kind="prompt", text=hidden, limit=100) == "[masked: GitHub token]"


def test_long_text_is_cut_and_says_so():
    text = clean_entry_text(kind="tool_result", text="word " * 100, limit=50)
    assert len(text) == 50
    assert text.endswith("[cut]")


def test_a_call_is_masked_inside_its_strings():
    cleaned = clean_call({"command": f'echo "a"\n{MADE_UP_KEY}', MADE_UP_KEY: [MADE_UP_KEY]})
    mask = "[masked: GitHub token]"
    assert cleaned == {"command": f'echo "a"\n{mask}', mask: [mask]}


@pytest.mark.parametrize("password", ["hunter22", 'hu"nter22'])
def test_a_value_is_a_secret_because_of_its_name(password):
    cleaned = clean_call({"db": {"password": password, "user": password}})
    assert cleaned == {"db": {"password": "[masked: credential assignment]", "user": password}}


def test_a_long_call_keeps_its_short_values_and_shares_the_room_among_the_long():
    cleaned = clean_call({"old": 'a "b"\n' * 900, "new": "c d " * 900, "file_path": "src/cart.py"})
    assert cleaned["file_path"] == "src/cart.py"
    for value in cleaned["old"], cleaned["new"]:
        assert value.endswith(CUT_MARKER)
        assert len(json.dumps(value)) > 400


@pytest.mark.parametrize(
    "text",
    ["[" * 50_000 + "]" * 50_000, '{"n": ' + "9" * 9000 + "}", json.dumps(["a"] * 9000)],
    ids=["deep nesting", "a huge number", "many strings"],
)
def test_json_that_cannot_be_cut_inside_is_cut_as_text(text):
    assert clean_entry_text(kind="tool_call", text=text, limit=100) == text[:93] + CUT_MARKER


pieces = st.sampled_from(
    [MADE_UP_KEY, "password", "=", "hunter22", "Bearer ", '"', "'", "\\", "\n", "\0", "\ud83d", " "]
)
texts = st.lists(pieces | st.text(max_size=30), max_size=12).map("".join)
values = st.recursive(
    texts | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(pieces, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(text=texts | values.map(json.dumps), limit=st.integers(0, 300))
def test_cleaned_text_fits_can_be_stored_and_is_not_changed_again(text, limit):
    cleaned = clean_entry_text(kind="tool_call", text=text, limit=limit)
    assert len(cleaned) <= limit
    assert b"\0" not in cleaned.encode()
    assert MADE_UP_KEY not in cleaned.split('"')
    assert clean_entry_text(kind="tool_call", text=cleaned, limit=limit) == cleaned


def test_short_strings_of_escapes_are_cut_too():
    call = json.dumps(["\x1b" * 7] * 2_000)

    clean = clean_entry_text(kind="tool_call", text=call, limit=64_000)

    assert json.loads(clean) == [CUT_MARKER] * 2_000


def test_a_password_with_both_kinds_of_quote_is_masked():
    call = json.dumps({"password": "'kKx9i2zx\"28de"})

    assert "kKx9" not in clean_entry_text(kind="tool_call", text=call, limit=64_000)


def test_a_cut_that_takes_away_a_quote_leaves_nothing_to_mask():
    call = json.dumps({"password": "'kKx9i2zx28de1ed5c3224d7fe36 and more besides `\""})

    clean = clean_entry_text(kind="tool_call", text=call, limit=55)

    assert clean_entry_text(kind="tool_call", text=clean, limit=55) == clean

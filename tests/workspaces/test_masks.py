import base64
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workspaces.text.masks import MARK, masker
from workspaces.text.secrets import mask_secrets

VALUE = 'blue "heron" é/+&=?~ wades'
LINES = ["first line of the made-up key", "second line of the made-up key"]
PEM = "\n".join(["-----BEGIN MADE UP KEY-----", *LINES, "end=", "-----END MADE UP KEY-----"])


@pytest.mark.parametrize(
    "form",
    [
        VALUE,
        json.dumps(VALUE)[1:-1],
        json.dumps(VALUE, ensure_ascii=False)[1:-1],
        quote(VALUE),
        quote_plus(VALUE),
        base64.b64encode(VALUE.encode()).decode(),
        base64.urlsafe_b64encode(VALUE.encode()).decode(),
    ],
)
def test_a_value_is_masked_in_each_encoding(form):
    assert masker([VALUE])(f"<{form}> and <{form}>") == f"<{MARK}> and <{MARK}>"


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_value_is_masked_inside_longer_base64(user):
    encoded = base64.b64encode(f"{user}{VALUE}\n".encode()).decode()
    before, after = masker([VALUE])(encoded).split(MARK)
    assert len(before) <= 6
    assert len(after) <= 5


def test_base64_is_masked_when_it_is_wrapped():
    wrapped = base64.encodebytes(f"{PEM}\n".encode()).decode()
    assert masker([PEM])(wrapped) == f"{MARK}0K\n"  # the line break that `echo` adds
    assert masker([PEM])(wrapped.split()[1]) == MARK


@pytest.mark.parametrize("value", [PEM, json.dumps({"key": PEM})])
def test_each_long_line_is_masked_alone(value):
    text = f"-----BEGIN MADE UP KEY-----\n2: {LINES[1]}\nend="
    assert masker([value])(text) == f"-----BEGIN MADE UP KEY-----\n2: {MARK}\nend="


def test_values_that_hold_or_overlap_each_other_leave_nothing():
    mask = masker(["heron-wades", "heron-wades-slowly", "slowly-away"])
    assert mask("a heron-wades-slowly-away b") == f"a {MARK} b"


def test_without_values_nothing_changes():
    assert masker([""])("any text at all") == "any text at all"


@pytest.mark.parametrize(
    "text", ["password={}", 'token: "{}"', "https://app:{}@db/app", "Authorization: Bearer {}"]
)
def test_the_secret_screen_leaves_the_mark_alone(text):
    assert mask_secrets(text.format(MARK)) == text.format(MARK)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab\n/", min_size=8, max_size=20), min_size=1, max_size=4), st.text("ab\n"))
def test_no_value_is_left_and_a_second_go_changes_nothing(values, filler):
    mask = masker(values)
    masked = mask(filler.join(values * 2))
    assert not any(value in masked for value in values)
    assert mask(masked) == masked

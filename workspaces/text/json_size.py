"""Sizes JSON up before it is parsed. Ten megabytes of `[],` would take 250 as Python's lists."""

import re

_MARKS = ",[{\n"
_STRING = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+|(?!))*+"?')


def has_more_values(text: str, *, than: int) -> bool:
    """Each comma, opening bracket and line end counts as a value, except within a string."""
    if len(text) <= than or _marks_in(text) <= than:
        return False
    most_strings = 2 * than + 2  # a name and a value for each
    outside, strings = _STRING.subn("", text, count=most_strings)
    return strings == most_strings or _marks_in(outside) > than


def _marks_in(text: str) -> int:
    return sum(map(text.count, _MARKS))

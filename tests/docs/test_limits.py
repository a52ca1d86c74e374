"""docs/limits.md is the table of workspaces/limits.py."""

import re
from dataclasses import asdict

from tests.docs.manual import rows
from workspaces.limits import Limits

UNITS = {"KB": 2**10, "MB": 2**20, "GB": 2**30}


def value(text, *, name):
    """The number that a cell starts with, in the unit of the limit."""
    number, unit = re.match(r"([\d,]+) ?(\w*)", text).groups()
    factor = 60 if unit == "minutes" and name.endswith("_seconds") else UNITS.get(unit, 1)
    return int(number.replace(",", "")) * factor


def test_the_reference_has_each_limit_with_its_value():
    listed = {name.strip("`"): text for _, text, name in rows("limits.md")}

    assert {name: value(text, name=name) for name, text in listed.items()} == asdict(Limits())

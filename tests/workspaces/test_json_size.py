import json

import pytest

from workspaces.text.json_size import has_more_values


@pytest.mark.parametrize("item", [0, "", "a,[{\n", '\\",', "\\"])
def test_each_item_counts_once_whatever_its_text_holds(item):
    assert not has_more_values(json.dumps([item] * 50), than=50)
    assert has_more_values(json.dumps([item] * 51), than=50)


def test_a_name_and_its_value_count_as_one():
    assert not has_more_values(json.dumps({f"{n},": "," for n in range(50)}), than=50)


def test_an_open_quote_hides_no_later_line():
    assert has_more_values('"\n' + "{}" * 51, than=50)

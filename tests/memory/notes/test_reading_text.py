"""Front matter, links and merges, which need no database."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.notes.merging import merge
from memory.notes.properties import read_document, with_property
from memory.notes.wikilinks import TAG, Wikilink, links_in, names_in, retargeted
from workspaces.errors import Invalid


@pytest.mark.parametrize(
    "front",
    [
        "---\nproject: web\nroles: [qa, back end]\ntags: [a, b]\n---\n",
        "\n--- \nProject: '[[Projects/web|Web]]'\nRole: qa, back end\ntags: '#a #b'\n...\n",
        "---\n# why\nproject: [[web]]\nroles:\n- qa\n- back end\ntag: a, b\nday: {{date}}\n---\n",
    ],
)
def test_properties_are_read_however_they_are_written(front):
    document = read_document(f"{front}Body")
    assert (document.project, document.roles) == ("web", ("qa", "back end"))
    assert (document.tags, document.body) == (("a", "b"), "Body")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nproject: web\nBody", "no closing line"),
        ("---\nproject:web\n---\n", "space after the colon"),
        ("---\nproject: web\ntitle: a: b\n---\n", "Line 3"),
        ("---\nproject: web\nproject: api\n---\n", "one project"),
        ("---\nproject: {a: b}\n---\n", "plain name"),
        (f"---\na: {'[' * 4000}\n---\n", "cannot be read"),
        ('---\na: "\\UFFFFFFFF"\n---\n', "names no character"),
        ('---\na: "\\U00110000"\n---\n', "names no character"),
    ],
)
def test_properties_that_might_mean_privacy_are_never_ignored(text, cause):
    with pytest.raises(Invalid, match=cause):
        read_document(text)


def test_prose_between_two_rules_is_text():
    assert read_document("---\nHello there\n---\nMore").body == "---\nHello there\n---\nMore"


@pytest.mark.parametrize(
    "text",
    ["Body", "---\n---\nBody", "---\n  project:\n  a: b\n---\nBody", "---\n{a: b}\n---\nBody"],
)
@pytest.mark.parametrize("name", ["web", "null", "a: b"])
def test_a_property_can_be_added_to_any_note(text, name):
    document = read_document(with_property(text, "project", name))
    assert (document.project, document.body) == (name, "Body")


@pytest.mark.parametrize("front", ["# why\n{a: b}", "a: b\nproject: &x\nc: *x", "project: [\n]"])
def test_a_property_that_would_not_be_read_back_is_asked_for(front):
    with pytest.raises(Invalid, match=r"`project: web`.* by hand"):
        with_property(f"---\n{front}\n---\nBody", "project", "web")


def test_an_alias_is_read_as_what_it_stands_for():
    assert read_document("---\nroles: &all [qa]\ntags: *all\n---\n").tags == ("qa",)


def test_a_link_to_a_file_with_backticks_in_its_name_follows_a_move():
    assert retargeted("[a](<Use `uv`.md>)", {"Use `uv`.md": "New"}.get) == "[a](<New.md>)"


def test_links_and_tags_are_found_outside_code():
    text = "[[A#B|c]] | [[D\\|e]] ``[[No]] ` `` \\[[No]] [[#12]] #tag #12 a#b\n~~~\n#no [[No]]\n~~~"
    found = [Wikilink("A", "B", "c"), Wikilink("D", "", "e"), Wikilink("#12", "", "")]
    assert (list(links_in(text)), list(names_in(text, TAG))) == (found, ["tag"])


lines = st.lists(st.sampled_from(["a", "b", "c", "", "[[a]]", "`[[a]]`", "```"]), max_size=8)


@settings(derandomize=True, max_examples=200, database=None)
@given(lines, lines, lines)
def test_a_merge_loses_no_line_that_either_side_added(base, ours, theirs):
    ours, theirs = [*ours, "ours"], ["theirs", *theirs]
    old, left, right = map("\n".join, (base, ours, theirs))
    merged = merge(base=old, ours=left, theirs=right, labels=("", ""))
    assert (set(ours) | set(theirs)) - set(base or [""]) <= set(merged.text.split("\n"))
    assert merge(base=old, ours=old, theirs=right, labels=("", "")).text == right
    assert retargeted(retargeted(left, {"a": "z"}.get), {"z": "a"}.get) == left

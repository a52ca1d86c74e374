import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions.transcripts.diffs import diff_lines
from sessions.transcripts.tool_calls import ToolCall, describe_call

SIGNS = {"added": "+", "removed": "-", "context": " ", "gap": "@"}


def describe(tool, **arguments):
    return describe_call(tool=tool, text=json.dumps(arguments))


def signed(call):
    return [SIGNS[line.kind] + line.text for line in call.diff]


def test_a_short_command_says_it_all():
    assert describe("Bash", command="make test") == ToolCall("Ran", "make test")


def test_a_long_command_is_one_line_and_opens_whole():
    call = describe("Bash", command="cd web\nmake test", description="Run the tests")
    assert call.subject == "cd web…"
    assert call.detail == "cd web\nmake test\n\ndescription: Run the tests"


@pytest.mark.parametrize("path", ["/home/ada/shop/src/cart.py", r"C:\Users\ada\shop\src\cart.py"])
def test_a_path_is_shortened_to_its_end_and_opens_whole(path):
    assert describe("Read", file_path=path) == ToolCall("Read", "…/shop/src/cart.py", detail=path)


def test_an_edit_shows_its_changes_and_folds_what_stayed():
    old = "".join(f"{number}\n" for number in range(9))
    call = describe("Edit", file_path="a.py", old_string=old, new_string=old.replace("8", "eight"))
    assert (call.verb, call.subject, call.detail) == ("Edited", "a.py", "")
    assert signed(call) == ["@5 unchanged lines", " 5", " 6", " 7", "-8", "+eight"]


def test_several_edits_are_set_apart():
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": ""}]
    assert signed(describe("MultiEdit", edits=edits)) == ["-a", "+b", "@next edit", "-c"]


def test_a_write_does_not_claim_that_the_file_is_new():
    call = describe("Write", file_path="a.py", content="one\r\ntwo\r\n")
    assert (call.verb, signed(call)) == ("Wrote", ["+one", "+two"])


def test_a_very_large_change_is_one_block_replacing_another():
    call = describe("Edit", old_string="a\nb\n" * 5000, new_string="b\nc\n" * 5000)
    assert [line.kind for line in call.diff] == ["removed"] * 10_000 + ["added"] * 10_000


def test_a_to_do_list_reads_as_a_checklist():
    todos = [{"content": "Test", "status": "completed"}, {"content": "Ship", "status": "pending"}]
    assert describe("TodoWrite", todos=todos) == ToolCall(
        "Updated the to-do list", "1 of 2 done", detail="[x] Test\n[ ] Ship"
    )


@pytest.mark.parametrize(
    ("tool", "verb"),
    [
        ("mcp__github__create_issue", "Create issue (github)"),
        ("ToolSearch", "Tool search"),
        ("LSP", "LSP"),
        ("", "Used a tool"),
    ],
)
def test_an_unknown_tool_goes_by_its_readable_name(tool, verb):
    assert describe(tool, labels=["bug"]) == ToolCall(verb, detail='labels: [\n  "bug"\n]')


def test_plain_text_is_its_own_subject():
    assert describe_call(tool="Bash", text="ls -l") == ToolCall("Ran", "ls -l")
    assert describe_call(tool="Edit", text="a\nb") == ToolCall("Edited", "a…", detail="a\nb")


@pytest.mark.parametrize(
    "text",
    ['{"a":' * 5000 + "1" + "}" * 5000, '{"n": ' + "9" * 5000 + "}", '{"command": "\\ud83d"}'],
    ids=["deep nesting", "a huge number", "an escaped surrogate"],
)
def test_awkward_json_still_gives_text_for_a_page(text):
    call = describe_call(tool="Bash", text=text)
    assert (call.verb + call.subject + call.detail).encode()


def test_indenting_deep_arguments_does_not_make_a_huge_page():
    call = describe_call(
        tool="Plot", text='{"a":' + "[" * 300 + "1," * 9000 + "1" + "]" * 300 + "}"
    )
    assert call.detail.endswith("[cut]")
    assert len(call.detail) < 110_000


names = st.sampled_from(
    ["", "command", "file_path", "content", "todos", "edits", "old_string", "status", "prompt"]
)
values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=2),
    max_leaves=4,
)
tools = st.sampled_from(["Bash", "Edit", "MultiEdit", "Write", "TodoWrite", "Task"]) | st.text()


@settings(derandomize=True, deadline=None, database=None)
@given(tool=tools, arguments=st.dictionaries(names, values))
def test_arguments_of_any_shape_are_described_on_one_line(tool, arguments):
    call = describe_call(tool=tool, text=json.dumps(arguments))
    assert call.verb
    assert "\n" not in call.subject
    assert len(call.subject) <= 100


lines = st.lists(st.sampled_from("abc"), max_size=20)


@settings(derandomize=True, deadline=None, database=None)
@given(old=lines, new=lines, most_pairs=st.sampled_from([0, 10, 10_000]))
def test_a_diff_turns_the_old_text_into_the_new(old, new, most_pairs):
    left, built = iter(old), []
    for line in diff_lines(old="\n".join(old), new="\n".join(new), most_pairs=most_pairs):
        if line.kind == "gap":
            built += [next(left) for _ in range(int(line.text.split()[0]))]
        if line.kind in ("context", "removed"):
            assert next(left) == line.text
        if line.kind in ("context", "added"):
            built.append(line.text)
    assert (built, list(left)) == (new, [])


def test_changes_that_are_far_apart_show_alone():
    old = "\n\n".join(f"Step {number}." for number in range(3_000))
    new = old.replace("Step 2.", "Second.").replace("Step 2900.\n\n", "") + "\nStep 9."
    changed = [line for line in diff_lines(old=old, new=new) if line.kind in ("added", "removed")]

    assert [SIGNS[line.kind] + line.text for line in changed if line.text] == [
        "-Step 2.",
        "+Second.",
        "-Step 2900.",
        "+Step 9.",
    ]

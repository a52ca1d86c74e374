"""What a workflow's file says, and how a bad one is refused."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.workflows.files.errors import BadFile
from agents.workflows.files.parsing import parse
from agents.workflows.files.substitution import fill_in

NIGHTLY = """\
name: nightly
nodes:
  - id: tests
    run: make test
  - id: explain
    needs: [tests]
    agent: backend
    prompt: "Why is the café slow? ${{ nodes.tests.output }}"
    memory:
      recall: {query: slow tests, limit: 5}
      writeback: {kind: lesson, text: "${{ nodes.explain.output }}", when: success}
"""
KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def refusal(content):
    with pytest.raises(BadFile) as raised:
        parse(content, agents=["backend"])
    return raised.value


def changed(old, new):
    assert old in NIGHTLY
    return NIGHTLY.replace(old, new)


def test_a_file_gives_its_nodes_with_their_lines():
    tests, explain = parse(NIGHTLY, agents=["Backend"]).nodes

    assert (tests.id, tests.run, tests.line) == ("tests", "make test", 3)
    assert (explain.needs, explain.agent, explain.line) == (("tests",), "Backend", 5)
    assert (explain.recall.query, explain.recall.limit) == ("slow tests", 5)
    assert (explain.writeback.kind, explain.writeback.when) == ("lesson", "success")


def test_nodes_come_after_what_they_need_and_may_use_all_before_them():
    nodes = """
      - {id: c, needs: b, prompt: "${{ nodes.a.output }}"}
      - {id: b, needs: a, run: b}
      - {id: a, run: a}
      - {id: d, run: d}
    """
    assert [node.id for node in parse(f"name: n\nnodes: {nodes}").nodes] == list("abcd")


def test_what_yaml_would_take_for_other_types_stays_text():
    file = parse("name: 1.0\ninputs: {on: no, b: {default: 007}}\nnodes: [{id: 007, run: true}]")

    assert [(each.name, each.default) for each in file.inputs] == [("on", "no"), ("b", "007")]
    assert (file.name, file.nodes[0].id, file.nodes[0].run) == ("1.0", "007", "true")


def test_an_input_without_a_default_is_required_unless_it_says_otherwise():
    inputs = "{a: , b: {description: B}, c: {required: no}, d: x, e: ''}"
    file = parse(f"{NIGHTLY}inputs: {inputs}")
    assert [each.required for each in file.inputs] == [True, True, False, False, False]


@pytest.mark.parametrize(("written", "hours"), [("12h", 12), ("30 days", 720), ("1 Week", 168)])
def test_an_expiry_is_a_time_to_last(written, hours):
    file = parse(changed("when: success", f"expiry: {written}"))
    [explain] = [node for node in file.nodes if node.id == "explain"]
    assert explain.writeback.expiry == timedelta(hours=hours)


def test_a_value_is_never_expanded_again():
    text = "${{ inputs.a }} ${{nodes.n.output}} $${{ inputs.a }}"
    filled = fill_in(text, inputs={"a": "${{ nodes.n.output }}"}, outputs={"n": r"\1"})
    assert filled == r"${{ nodes.n.output }} \1 ${{ inputs.a }}"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("run: make test", "run: x\n    needs: explain", 5, "tests needs explain needs tests"),
        ("[tests]", "[tests, explain]", 6, "explain needs explain"),
        ("needs:", "need:", 6, "Did you mean “needs”?"),
        ("nodes:", "on: push\nnodes:", 2, "There is no key “on”"),
        ("agent: backend", "agent: backend\n    agent: backend", 8, "The first is on line 7"),
        ("when: success", "status: kept", 11, "cannot set a memory's status"),
        ("when: success", "pinned: true", 11, "cannot set a memory's status"),
        ("when: success", "when: failure", 11, "success, always"),
        ("when: success", "expiry: 2030-01-01", 11, "30 days"),
        ("agent: backend", "agent: bakend", 7, "no agent “bakend”. Did you mean “backend”?"),
        ("[tests]", "[lint]", 6, "no node “lint”"),
        ("nodes.tests.output", "inputs.branch", 8, "no input “branch”"),
        ("nodes.tests.output", "secrets.KEY", 8, "“${{ secrets.KEY }}” is neither"),
        ("nodes.tests.output", "nodes.explain.output", 8, "among the `needs`"),
        ("    needs: [tests]\n", "", 7, "among the `needs`"),
        ("kind: lesson", "kind: rumour", 11, "no kind “rumour”"),
        ("limit: 5", "limit: 0", 10, "from 1 to 50"),
        ("query: slow tests, ", "", 10, "needs a `query`"),
        ("run: make test", "run: x\n    prompt: y", 3, "both"),
        ("    run: make test\n", "", 3, "neither"),
        ("run: make test", "run: x\n    agent: backend", 5, "for a node with a prompt"),
        ("run: make test", "run: |\n      make\n      x ${{ inputs.y }}", 6, "no input “y”"),
        ("id: explain", "id: Tests", 5, "same name as the one on line 3"),
        ("id: explain", "id: a/b", 5, "needs another name"),
        ("make test", f"login {KEY}", 4, "looks like a secret"),
        ("make test", "!!python/object/apply:os.getcwd []", 4, "for a tag"),
        ("make test", "! grep TODO src", 4, "Quote the whole text"),
        ("make test", "echo a: b", 4, "Quote the whole text"),
        ("make test", "gh issue view #12", 4, "drops what follows a #"),
        ("make test", '"\\0"', 4, "NUL"),
        ("make test", '"\\ud83d"', 4, "names no character"),
        ("make test", '"\\UFFFFFFFF"', 4, "names no character"),
        ("make test", "[" * 5_000, 4, "nested more than 10 deep"),
        ("make test", "echo " + "$(" * 5_000, 4, "nested too deeply"),
        ("make test", "&loop [*loop]", 4, "aliases expanded"),
        ("make test", "x" * 100_000, 4, "100,000 bytes"),
        ("name: nightly\n", "", 1, "no `name`"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_line(old, new, line, cause):
    refused = refusal(changed(old, new))

    assert refused.message.startswith(f"Line {line}: ")
    assert cause in refused.message
    assert KEY not in refused.message


def test_too_many_nodes_are_refused_at_the_first_too_many():
    refused = refusal("name: n\nnodes:\n" + "".join(f"- {{id: n{n}, run: x}}\n" for n in range(60)))
    assert (refused.line, refused.code) == (53, "too_large")


def test_aliases_work_but_cannot_unfold_a_small_file():
    file = parse("name: n\nnodes: [{id: a, run: &same make}, {id: b, run: *same}]")
    levels = [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(9)]

    assert [node.run for node in file.nodes] == ["make", "make"]
    assert refusal("\n".join(["a0: &a0 x", *levels])).code == "too_large"


@pytest.mark.parametrize(
    "content",
    [
        NIGHTLY.encode("utf-8-sig"),
        NIGHTLY.encode("utf-16"),
        "\ufeff".encode("utf-16-be") + NIGHTLY.encode("utf-16-be"),
        NIGHTLY.replace("\n", "\r\n"),
        NIGHTLY.replace("\n", "\r"),
        NIGHTLY.rstrip(),
        "--- # nightly\n" + NIGHTLY,
        NIGHTLY + "---\n",
        changed("[tests]", "tests"),
    ],
    ids=range(9),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content):
    def meaning(file):
        return file.name, [(node.id, node.needs, node.prompt, node.run) for node in file.nodes]

    assert meaning(parse(content)) == meaning(parse(NIGHTLY))


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (NIGHTLY.encode("cp1252"), 8, "Windows-1252"),
        (NIGHTLY.encode("utf-16-le").replace(b"\xe9", b"e"), 1, "UTF-8"),
        (b"{\\rtf1\\ansi name: caf\xe9}", 1, "RTF"),
        (b"PK\x03\x04\xff", 1, "Word document"),
        (b"", 1, "empty"),
        (changed("    run", "\trun"), 4, "tab"),
        (changed("    run", "\xa0\xa0\xa0\xa0run"), 4, "no-break"),
        (changed("run: ", "run:\xa0"), 4, "no-break"),
        (changed("make test", "make\xa0test"), 4, "no-break"),
        (changed("make test", "echo “done”"), 4, "curly quotes"),
        (changed('"Why is the café slow? ${{ nodes.tests.output }}"', "“Why?”"), 8, "curly"),
        (changed('"${{ nodes.explain.output }}"', "“${{ nodes.explain.output }}”"), 11, "curly"),
        (changed('"${{ nodes.explain.output }}"', "${{ nodes.explain.output }}"), 11, "put quotes"),
        (changed("run: make", "run:make"), 4, "space after the colon"),
        (f"```yaml\n{NIGHTLY}```", 1, "Markdown fence"),
        (f"{NIGHTLY}---\n{NIGHTLY}", 13, "second document"),
    ],
    ids=range(16),
)
def test_a_file_that_an_editor_spoiled_is_refused_with_the_cause(content, line, cause):
    refused = refusal(content)
    assert (refused.line, cause in refused.message) == (line, True), refused.message


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    place=st.integers(0, len(NIGHTLY)),
    cut=st.integers(0, 20),
    typed=st.text("\n\t :-[]{}\"'&*!|>#?%$\\<(`,x\xa0\x85", max_size=5),
)
def test_any_slip_gives_a_workflow_or_a_line_of_the_file(place, cut, typed):
    text = NIGHTLY[:place] + typed + NIGHTLY[place + cut :]
    try:
        lines = [node.line for node in parse(text).nodes]
    except BadFile as refused:
        lines = [refused.line]
    assert 1 <= min(lines) <= max(lines) <= text.count("\n") + 1

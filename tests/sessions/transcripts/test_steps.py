import json
import subprocess
import sys
from pathlib import Path

import pytest

from sessions.transcripts.steps import attempt_for, changes_files, step_for
from sessions.transcripts.tool_calls import describe_call

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-one\n+two\n@@\n+three\n*** End Patch\n"
TWO_FILES = "*** Begin Patch\n*** Add File: a.py\n+one\n*** Delete File: b.py\n*** End Patch"
CALLS = [
    ("Bash", {"command": "make test"}, "Ran make test"),
    ("exec_command", {"cmd": "make test"}, "Ran make test"),
    ("shell", {"command": ["zsh", "-lc", "make test"]}, "Ran make test"),
    ("shell", {"command": ["make", "test"]}, "Ran make test"),
    ("shell", {"command": ["apply_patch", PATCH]}, "Edited a.py"),
    ("shell", {"command": "grep '*** Begin Patch' log"}, "Ran grep '*** Begin Patch' log"),
    ("apply_patch", PATCH, "Edited a.py"),
    ("apply_patch", {"command": TWO_FILES}, "Edited a.py, b.py"),
    ("run_shell_command", {"command": "ls", "description": "List"}, "Ran ls"),
    ("replace", {"file_path": "src/cart.py"}, "Edited src/cart.py"),
    ("list_directory", {"dir_path": "src"}, "Listed src"),
    ("write", {"filePath": "src/cart.py"}, "Wrote src/cart.py"),
    ("mcp__watchkeep__recall", {"query": "deploys"}, "Recall (watchkeep) deploys"),
]


@pytest.mark.parametrize(("tool", "arguments", "step"), CALLS)
def test_a_step_and_the_page_use_the_same_words(tool, arguments, step):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    call = describe_call(tool=tool, text=text)
    assert step_for(tool=tool, arguments=arguments) == f"{call.verb} {call.subject}" == step


@pytest.mark.parametrize(
    ("tool", "arguments", "step", "attempt"),
    [
        ("Write", {"file_path": "/ada/web/cart.py"}, "Wrote cart.py", "Write cart.py"),
        ("Edit", {"file_path": "/ada/web2/a.py"}, "Edited ~/web2/a.py", "Edit ~/web2/a.py"),
        ("Read", {"file_path": "/etc/hosts"}, "Read /etc/hosts", "Read /etc/hosts"),
        ("list_dir", {"dir_path": "/ada/web/"}, "Listed .", "List dir ."),
        ("patch", PATCH.replace("a.py", "/ada/web/a.py"), "Edited a.py", "Patch a.py"),
        ("Bash", {"command": "/ada/web/run"}, "Ran /ada/web/run", "/ada/web/run"),
        ("Bash", {}, "Ran", "Bash"),
    ],
)
def test_paths_are_short_and_an_attempt_has_no_past_tense(tool, arguments, step, attempt):
    call = {"tool": tool, "arguments": arguments, "places": {"/ada": "~", "/ada/web": "."}}
    assert (step_for(**call), attempt_for(**call)) == (step, attempt)


def test_a_step_is_one_line_and_long_enough_to_be_masked_whole():
    assert step_for(tool="Bash", arguments={"command": "a\n" * 1500}) == "Ran" + " a" * 1500


@pytest.mark.parametrize("arguments", [None, 7, [], {"command": [1]}, {"command": {}}])
def test_arguments_that_say_nothing_leave_the_verb(arguments):
    assert step_for(tool="Bash", arguments=arguments) == "Ran"


def test_only_the_editing_tools_are_known_to_change_files():
    assert all(map(changes_files, ["Edit", "NotebookEdit", "apply_patch", "write_file", "replace"]))
    assert not any(map(changes_files, ["Read", "Bash", "TodoWrite", "write_stdin", ""]))


def test_a_patch_shows_as_a_diff():
    def shown(patch):
        return [(line.kind, line.text) for line in describe_call(tool="patch", text=patch).diff]

    assert shown(PATCH) == [
        ("removed", "one"),
        ("added", "two"),
        ("gap", "next edit"),
        ("added", "three"),
    ]
    assert [text for _, text in shown(TWO_FILES)] == ["Add File: a.py", "one", "Delete File: b.py"]


def test_what_every_hook_imports_loads_no_slow_module():
    code = (
        "import sys, sessions.transcripts.steps, workspaces.text.secrets;"
        "assert not {'dataclasses', 'typing', 'pathlib', 'difflib', 'contextlib'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[3], check=True)

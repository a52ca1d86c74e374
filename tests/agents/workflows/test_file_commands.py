"""Values reach a real shell as variables, whatever quotes are around them."""

import os
import shutil
import subprocess

import pytest

from agents.workflows.files.errors import BadFile
from agents.workflows.files.parsing import parse
from agents.workflows.files.substitution import command_of

VALUE = 'it\'s  "two" * $(touch ran) `touch ran`; touch ran \\n $HOME\nEOF\n${{ inputs.x }} é'
SHELLS = list(filter(shutil.which, ["sh", "bash"]))


def node_with(script):
    lines = script.replace("@", "${{ inputs.x }}").replace("\n", "\n      ")
    return parse(f"name: n\ninputs: {{x: }}\nnodes:\n  - id: a\n    run: |\n      {lines}").nodes[0]


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("printf '[%s]' @", "[@]"),
        ('printf "[%s]" "a @ b"', "[a @ b]"),
        ("printf '[%s]' 'a @ $b'", "[a @ $b]"),
        ("printf '[%s]' --to=@s", "[--to=@s]"),
        ("printf '[%s]' \"it's @\" 'a \"@\"'", '[it\'s @][a "@"]'),
        ("printf '[%s]' \\'@ \"\\\"@\"", "['@][\"@]"),
        ('printf "[%s]" "$(printf %s @)" "$(printf %s "@")"', "[@][@]"),
        ("# it's @\nprintf '[%s]' a#@", "[a#@]"),
        ("kept=@; (printf '[%s]' \"$kept\" $((1 << 2)) @)", "[@][4][@]"),
        ("cat <<EOF\nit's \"@\"\nEOF\nprintf '[%s]' @", 'it\'s "@"\n[@]'),
        ("cat <<'EOF'\nit's\nEOF\nprintf '[%s]' @", "it's\n[@]"),
        ("case @ in a) ;; *) printf '[%s]' @;; esac", "[@]"),
        ("printf %s \"$(case a in a) printf '[%s]' @;; esac)\"", "[@]"),
        ('sh -c \'printf "[%s]" "$1"\' sh @', "[@]"),
        ('printf "[%s]" "$INPUT_X"', "[@]"),
        ("printf '[%s]' '$${{ a }}'", "[${{ a }}]"),
    ],
)
def test_a_value_arrives_whole_and_is_never_run(script, printed, tmp_path):
    command = command_of(node_with(script), inputs={"x": VALUE}, outputs={})
    environment = command.environment | {"PATH": os.defpath, "HOME": str(tmp_path)}

    for shell in SHELLS:
        output = subprocess.check_output(
            [shell, "-ec", command.script], env=environment, cwd=tmp_path, text=True
        )
        assert output == printed.replace("@", VALUE)
    assert "touch" not in command.script
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "script",
    [
        "@",
        "make && @",
        "eval echo @",
        'eval "$(echo @)"',
        "sh -c 'echo @'",
        'timeout 5 /bin/bash -lc "echo @"',
        'bash -o pipefail -c "echo @"',
        "python3 -c \"print('@')\"",
        "echo @ | sh",
        "sh <<EOF\necho @\nEOF",
        "cat <<'EOF'\n@\nEOF",
        'eval "$(cat <<EOF\n@\nEOF\n)"',
        "echo $((@ + 1))",
        "[[ @ -gt 1 ]]",
        "echo `echo @`",
        "echo ${y:-@}",
        "echo \\@",
    ],
)
def test_a_place_where_a_value_would_be_code_or_be_lost_is_refused_with_advice(script):
    with pytest.raises(BadFile, match=r"Line [67]: .*(INPUT_X|write \$\$)"):
        node_with(script)


def test_a_command_gets_the_outputs_that_it_needs_or_names():
    nodes = (
        "[{id: a, run: x}, {id: b, run: x}, {id: c-1, needs: [a, b], run: x},"
        " {id: d, needs: c-1, run: echo $OUTPUT_A}]"
    )
    node = parse(f"name: n\nnodes: {nodes}").nodes[-1]
    command = command_of(node, inputs={}, outputs={"a": "1", "b": "2", "c-1": "3\0"})
    assert command.environment == {"OUTPUT_A": "1", "OUTPUT_C_1": "3"}

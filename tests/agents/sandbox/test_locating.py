import os
import sys

import pytest

from agents.sandbox import Program, SandboxError, locate
from tests.agents.sandbox.shell import run, write


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write(tmp_path / "home/.ssh/key", "made-up")
    return tmp_path / "home"


def output_of(program, sandbox):
    finished = sandbox.showing(program).run(program.command, check=lambda: None, most_chars=2_000)
    return finished.output


def test_a_script_runs_on_the_servers_own_python_with_its_packages(either, home):
    script = write(home / "agent.py", "import pytest, ssl; print('ready')")
    program = locate([sys.executable, str(script), "/" + "x" * 5_000], trusted=True, path="")
    assert output_of(program, either) == "ready\n"


def test_a_package_under_nvm_runs_by_name_and_the_rest_of_home_stays_unseen(sandbox, home):
    """A script stands in for node."""
    prefix = home / ".nvm/versions/node/v22"
    write(prefix / "bin/node", '#!/bin/sh\nexec sh "$(readlink -f "$1")"')
    write(prefix / "etc/npmrc", "made-up")
    write(prefix / "lib/node_modules/other/greeting", "hello")
    script = '#!/usr/bin/env -S node\ncat "$(dirname "$0")/../../other/greeting"'
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/coder").symlink_to(write(prefix / "lib/node_modules/@a/b/cli.js", script))
    program = locate(["coder"], trusted=False, path=f"{home}/.local/bin:{prefix}/bin")
    assert output_of(program, sandbox) == "hello"
    assert run(sandbox.showing(program), f"grep -r made-up {home}").output == ""


@pytest.mark.parametrize("name", ["bin/python3", ".local/bin/node", "shims/coder", "coder"])
def test_a_home_folder_is_never_shown_for_a_program_in_it(home, name):
    write(home / "pyvenv.cfg")
    write(home / ".local/lib/private")
    file = write(home / name)
    assert locate([str(file)], trusted=True, path="").shown == (file,)


def test_a_typed_command_never_shows_a_path_of_its_choosing(sandbox, home):
    key = str(home / ".ssh/key")
    for command in [(key,), ("../.ssh/key",), ("missing", key)]:
        assert locate(command, trusted=False, path=f"{home}/bin") == Program(command)
    assert "No such file" in output_of(
        locate(["cat", key], trusted=False, path=os.defpath), sandbox
    )


def test_a_missing_program_or_interpreter_is_named(home):
    script = write(home / "bin/coder", "#!/usr/bin/env rare\n")
    for command, cause in [
        (["gemini"], "gemini is not installed"),
        ([str(script)], "coder needs rare"),
        ([], "is empty"),
    ]:
        with pytest.raises(SandboxError, match=cause):
            locate(command, trusted=True, path=str(script.parent))

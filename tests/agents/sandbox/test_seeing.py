import os
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from agents.sandbox import SandboxError, availability, problem
from tests.agents.sandbox.shell import run, write


def test_the_data_folder_and_other_runs_cannot_be_read_even_under_what_is_shown(sandbox, tmp_path):
    files = [write(tmp_path / name, "x") for name in ("data/key", "data/runs/2/repo/a", "tool")]
    (tmp_path / "alias").symlink_to(tmp_path)
    paths = " ".join(map(str, [*files, tmp_path / "alias/data/key"]))
    script = f"for f in {paths}; do cat $f > /dev/null 2>&1 && echo $f; done"
    assert run(sandbox, script).output == ""
    assert run(replace(sandbox, shown=[tmp_path / "alias"]), script).output == f"{files[2]}\n"
    with pytest.raises(SandboxError, match="no sandbox may see"):
        run(replace(sandbox, shown=[files[0]]), script)


def test_only_its_own_folders_can_be_written(sandbox, tmp_path):
    assert run(sandbox, "touch a ~/b $TMPDIR/c /tmp/d && pwd").output == "/watchkeep/repo\n"
    made = {str(path.relative_to(sandbox.folder)) for path in sandbox.folder.glob("*/*")}
    assert made == {"repo/a", "home/b", "tmp/c", "tmp/d"}
    tool = write(tmp_path / "tool", "old")
    assert "Read-only" in run(replace(sandbox, shown=[tool]), f"echo new > {tool}").output
    assert run(sandbox, "test -w /usr").exit_code == 1


def test_a_link_left_in_tmp_makes_nothing_on_the_host_at_the_next_start(sandbox, tmp_path):
    tool = write(tmp_path / "tools/tool")
    (tmp_path / "target").mkdir()
    showing = replace(sandbox, shown=[tool])
    (sandbox.folder / "tmp" / tool.parts[2]).symlink_to(f"/oldroot{tmp_path}/target")
    assert run(showing, f"test -f {tool}").exit_code == 0
    assert list((tmp_path / "target").iterdir()) == []


def test_it_is_an_ordinary_user_alone_with_no_capability(sandbox):
    said = run(sandbox, "whoami; grep CapEff /proc/self/status; echo /proc/[0-9]*; ls /etc").output
    assert said.split()[:5] == ["agent", "CapEff:", "0" * 16, "/proc/1", "/proc/2"]
    assert "shadow" not in said


def test_it_gets_its_own_environment_and_none_of_the_servers(either, monkeypatch):
    monkeypatch.setenv("SERVER_KEY", "made-up")
    sandbox = replace(either, environment={"KEY": "two\nlines $x", "HOME": "/elsewhere"})
    assert run(sandbox, 'echo "$KEY $HOME"').output == f"two\nlines $x {sandbox.inner_home}\n"
    assert "SERVER_KEY" not in run(sandbox, "env").output


def test_its_environment_is_not_bubblewraps_nor_on_a_command_line(sandbox):
    sandbox = replace(sandbox, environment={"KEY": "made-up", "LD_PRELOAD": "/missing.so"})
    with sandbox.start(["cat"], stdin=subprocess.PIPE) as process:
        folder = Path(f"/proc/{process.popen.pid}")
        assert b"made-up" not in (folder / "cmdline").read_bytes()
        assert (folder / "environ").read_bytes() == b""
    assert "made-up" not in repr(sandbox)


@pytest.mark.parametrize("environment", [{"A": "x\0--share-net"}, {"A=B": "x"}, {"": "x"}])
def test_a_variable_cannot_add_options(sandbox, environment):
    with pytest.raises(SandboxError, match="cannot be set"):
        run(replace(sandbox, environment=environment), "true")


def test_the_network_is_shared_unless_it_is_taken_away(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"bash -c ': > /dev/tcp/127.0.0.1/{server.getsockname()[1]}'"
        assert run(sandbox, script).exit_code == 0
        assert run(replace(sandbox, network=False), script).exit_code == 1


def test_a_missing_or_refused_bubblewrap_is_told_with_the_fix(sandbox, tmp_path, monkeypatch):
    """A script stands in for a bubblewrap that the kernel refuses."""
    availability._try_out.cache_clear()
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        assert "apt install bubblewrap" in problem()
        write(tmp_path / "bwrap", "#!/bin/sh\necho 'bwrap: uid map: denied' >&2; exit 1")
        for part in ("AppArmor", "uid map: denied", "WATCHKEEP_SANDBOX=0"):
            assert part in problem()
    assert problem() == ""
    monkeypatch.setenv("PATH", os.devnull)
    assert problem() == ""

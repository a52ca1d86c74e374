import fcntl
import subprocess
import sys
import time

import pytest

from agents.sandbox import remove
from tests.agents.sandbox.shell import run, write

# The lock is held for as long as any of these processes lives.
STUBBORN = """exec 9> lock; flock 9; trap '' TERM HUP INT
env -i sleep 60 &
(setsid sh -c 'touch ready; exec sleep 60' &)
until [ -e ready ]; do sleep 0.01; done"""


class Stopped(Exception):
    pass


def is_empty(sandbox):
    with (sandbox.repo / "lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_nothing_is_left_after_the_end_even_what_ignores_signals_and_detaches(either):
    with either.start(["sh", "-c", f"{STUBBORN}; sleep 60"]) as process:
        wait_until((either.repo / "ready").exists)
        assert not is_empty(either)
        process.end()
        assert is_empty(either)


def test_a_command_that_finishes_leaves_nothing_in_the_background(either):
    finished = run(either, f"{STUBBORN}; echo out; echo error >&2; exit 3")
    assert (finished.exit_code, finished.output, is_empty(either)) == (3, "out\nerror\n", True)


@pytest.mark.parametrize("afterwards", ["yes", "exec > /dev/null 2>&1; sleep 60"])
def test_what_the_check_raises_ends_the_sandbox_and_passes_through(either, afterwards):
    def check():
        if (either.repo / "ready").exists():
            raise Stopped

    with pytest.raises(Stopped):
        run(either, f"{STUBBORN}; {afterwards}", check=check)
    assert is_empty(either)


def test_nothing_outlives_a_worker_that_is_killed(sandbox):
    script = (
        "import pathlib, sys; from agents.sandbox import Sandbox\n"
        "Sandbox(pathlib.Path(sys.argv[1]), {}).start(['sh', '-c', sys.argv[2]]).popen.wait()"
    )
    command = [sys.executable, "-c", script, sandbox.folder, f"{STUBBORN}; sleep 60"]
    with subprocess.Popen(command) as worker:
        wait_until((sandbox.repo / "ready").exists)
        assert not is_empty(sandbox)
        worker.kill()
    wait_until(lambda: is_empty(sandbox))


def test_long_output_keeps_its_start_and_more_of_its_end_in_whole_lines(sandbox):
    output = run(sandbox, "seq -f 'é%06g' 200000", most_chars=1_000).output
    start, end = (part.splitlines() for part in output.split("[… output left out …]\n"))
    assert (start[0], end[-1], {len(line) for line in start + end}) == ("é000001", "é200000", {7})
    assert 980 < len(output) <= 1_000
    assert len(end) > 3 * len(start)


def test_a_line_that_does_not_fit_is_left_out_whole_and_any_bytes_become_text(sandbox):
    output = run(sandbox, r"printf 'a\0\377\n%05000d\nz' 1", most_chars=100).output
    assert output == "a\ufffd\ufffd\n[… output left out …]\nz"


def test_a_folder_is_removed_whatever_was_done_to_it_and_links_are_not_followed(sandbox, tmp_path):
    outside = write(tmp_path / "outside/kept")
    outside.chmod(0o400)
    finished = run(
        sandbox,
        f"""set -e; mkdir -p locked/in $(printf 'd/%.0s' $(seq 1100)); ln -s {outside} locked/file
        ln -s {outside.parent} folder; mkfifo pipe; chmod 0 locked/in locked ~ .""",
    )
    assert finished.exit_code == 0
    remove(sandbox.folder)
    remove(sandbox.folder)
    assert (sandbox.folder.exists(), outside.stat().st_mode & 0o777) == (False, 0o400)

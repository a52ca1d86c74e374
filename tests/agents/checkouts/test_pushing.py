import time

import pytest

from agents.checkouts import GitError
from tests.agents.checkouts.conftest import FILES


class Stopped(Exception):
    pass


def hook(remote, name, script):
    (remote.path / "hooks").mkdir(exist_ok=True)
    (remote.path / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
    (remote.path / "hooks" / name).chmod(0o755)


def test_only_the_runs_branch_is_pushed_wherever_the_agent_commits(start, remote):
    main = remote.tip()
    start().delivers("git checkout -q main; echo 1 > cart.py; git commit -qam One; git tag v9")
    assert remote.git("for-each-ref", "--format=%(refname:short)").split() == ["main", "work"]
    assert (remote.tip(), remote.subjects("work")) == (main, ["One", "Start"])


@pytest.mark.parametrize("branch", ["", "stable", "main"])
def test_the_base_and_the_default_branch_are_never_pushed(start, remote, branch):
    tips = (remote.tip(), remote.commit({"a": "1"}, branch="stable"))
    with pytest.raises(GitError, match="may not push"):
        start(base="stable", branch=branch).delivers("echo 1 > new")
    assert (remote.tip(), remote.tip("stable")) == tips


def test_what_someone_else_pushed_is_kept_through_later_turns(start, remote):
    run = start()
    run.delivers("echo 1 > mine")
    remote.commit({"theirs": "1\n"}, branch="work")
    assert run.delivers("echo 2 > mine") == remote.tip("work")
    assert not run.take()
    run.delivers("echo 3 > mine")
    assert remote.files("work") == FILES | {"mine": "3\n", "theirs": "1\n"}


def test_a_conflicting_push_or_a_rewritten_branch_is_left_as_it_is(start, remote):
    remote.commit({"dropped": "1"}, branch="work")
    run = start()
    theirs = remote.commit({"cart.py": "theirs\n"}, branch="work")
    with pytest.raises(GitError, match=r"conflict with the agent's in cart\.py"):
        run.delivers("echo mine > cart.py")
    assert remote.tip("work") == theirs
    remote.git("branch", "--force", "work", "main")
    with pytest.raises(GitError, match="rewrote work"):
        run.checkout.push()
    assert remote.tip("work") == remote.tip()


def test_a_push_that_loses_a_race_is_tried_again(start, remote):
    remote.commit({"theirs": "1\n"}, branch="rival")
    hook(remote, "update", 'rm "$0"; git branch work rival')
    start().delivers("echo 1 > mine")
    assert remote.files("work") == FILES | {"mine": "1\n", "theirs": "1\n"}


def test_a_remote_that_refuses_is_quoted(start, remote):
    hook(remote, "pre-receive", "echo Commits must be signed; exit 1")
    with pytest.raises(GitError, match=r"refused the push to work.*must be signed"):
        start().delivers("echo 1 > new")


def test_stop_ends_a_push_that_is_under_way(start, remote):
    def check():
        if (remote.path / "receiving").exists():
            raise Stopped

    hook(remote, "pre-receive", "touch receiving; until [ -e go ]; do sleep 0.01; done")
    run = start(check=check)
    with pytest.raises(Stopped):
        run.delivers("echo 1 > new")
    (remote.path / "go").touch()
    with pytest.raises(Stopped):
        run.checkout.push()
    time.sleep(0.1)
    assert remote.branches() == ["main"]

import pytest

from agents.checkouts import GitError
from tests.agents.checkouts.conftest import FILES

SECRET = "made-up-value-4711"


def test_commits_and_uncommitted_work_both_leave(start, remote):
    run = start()
    assert not run.take()
    run.delivers(
        """echo 'total = 1' > cart.py; git commit -qam 'Count one'
        rm docs/a.md; echo new > 'a é.txt'; echo '#!/bin/sh' > go; chmod +x go
        echo noise > debug.log; echo kept > forced.log; git add -f forced.log
        echo mine > private; echo private >> .git/info/exclude"""
    )
    assert set(remote.files("work")) == {".gitignore", "cart.py", "a é.txt", "go", "forced.log"}
    assert remote.subjects("work") == ["Save the rest", "Count one", "Start"]
    assert remote.git("ls-tree", "work", "go").startswith("100755")
    assert remote.git("log", "-1", "--format=%an", "work") == "Builder"
    assert not run.take()
    assert "?? go" in run.does("git status --short")


def test_the_agents_own_commit_leaves_as_it_is_and_an_amended_one_needs_no_force(start, remote):
    run = start()
    first = run.delivers("echo 1 > cart.py; git commit -qam One; git gc -q")
    assert first == run.does("git rev-parse HEAD").strip()
    run.delivers("echo 2 > cart.py; git commit -qam Two --amend")
    assert remote.git("rev-parse", "work^") == first
    assert remote.read("cart.py", branch="work") == "2\n"


def test_files_folders_and_links_may_trade_places(start, remote, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.md").write_text("Not the agent's")
    start(confined=False).delivers(
        f"rm -r docs cart.py; ln -s {tmp_path}/outside docs; mkdir cart.py; echo 1 > cart.py/a"
    )
    expected = {".gitignore": "*.log\n", "docs": f"{tmp_path}/outside", "cart.py/a": "1\n"}
    assert remote.files("work") == expected


@pytest.mark.parametrize(
    "damage",
    ["rm -rf .git", "echo x > .git/index; echo x > .git/config", "git sparse-checkout set other"],
)
def test_work_leaves_a_clone_that_is_damaged_or_sparse(start, remote, damage):
    start().delivers(f"{damage}; echo 1 > new")
    assert remote.files("work") == FILES | {"new": "1\n"}


@pytest.mark.parametrize("confined", [True, False])
def test_nothing_that_the_agent_planted_in_gits_settings_runs(start, remote, confined):
    run = start(confined=confined)
    run.does(
        r"""printf '#!/bin/sh\ntouch %s/ran\ncat\n' "$HOME" > ~/trap; chmod +x ~/trap
        for name in nested untracked; do
            git init -q $name; echo 1 > $name/f; git -C $name add f
            git -C $name -c user.name=a -c user.email=a@b.test commit -qm x
        done
        git add nested 2>/dev/null; git commit -qm Nest; echo 2 > nested/f; echo 1 > cart.py
        for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external diff.x.textconv \
            core.sshCommand gpg.program core.alternateRefsCommand uploadpack.packObjectsHook; do
            git config --global $key ~/trap
        done
        git config --global commit.gpgSign true
        for folder in . nested untracked; do
            echo '* filter=x diff=x' > $folder/.gitattributes
            printf '[include]\npath = %s/.gitconfig\n' "$HOME" >> $folder/.git/config
            for hook in pre-commit post-commit pre-push post-index-change post-checkout \
                reference-transaction post-merge; do cp ~/trap $folder/.git/hooks/$hook; done
        done"""
    )
    assert run.take()
    run.checkout.push()
    assert "+1" in run.checkout.diff().text
    assert not (run.sandbox.home / "ran").exists()
    run.does("git status > /dev/null 2>&1; rm ~/ran")  # the traps do work
    assert (run.checkout.merge_base(), run.checkout.stage_merge(message="Merge")) == ([], [])
    assert not (run.sandbox.home / "ran").exists()


def test_an_alternate_does_not_reach_another_repository_on_the_server(start, remote):
    run = start()
    unseen = remote.commit({"payroll": "Not the agent's"}, branch="unseen")
    run.does(
        f"""echo {remote.path}/objects > .git/objects/info/alternates
        echo {unseen} > .git/MERGE_HEAD; echo 1 > new"""
    )
    assert run.take()
    run.checkout.push()
    assert remote.subjects("work") == ["Save the rest", "Start"]


@pytest.mark.parametrize(
    ("script", "place"),
    [
        (f"echo KEY={SECRET} > .env", ".env"),
        (f"echo {SECRET} > k; git add k; git commit -qm a; git rm -q k; git commit -qm b", "k"),
        (f"git commit -q --allow-empty -m {SECRET}", "A commit or"),
        (f"touch {SECRET}", "A commit or"),
    ],
    ids=["file", "history", "message", "name"],
)
def test_work_that_holds_a_secret_stays_in(start, remote, script, place):
    run = start()
    run.does(script)
    with pytest.raises(GitError, match=f"^{place} .*the run's secrets") as refusal:
        run.take(secrets=["", SECRET])
    assert SECRET not in str(refusal.value)
    run.checkout.push()
    assert remote.branches() == ["main"]


def test_work_past_the_limit_stays_in_until_it_is_made_smaller(start, limits):
    limits(taken_bytes=2**20)
    run = start()
    for source in ("urandom", "zero"):
        run.does(f"head -c 2000000 /dev/{source} > big")
        with pytest.raises(GitError, match="limit of 1 MB"):
            run.take()
    run.does("echo small > big")
    assert run.take(secrets=["", SECRET])


def test_a_commit_that_would_write_into_a_git_folder_stays_in(start):
    run = start()
    run.does(
        r"""tree=$(printf '040000 tree %s\t.git\n' $(git rev-parse HEAD:docs) | git mktree)
        git update-ref HEAD $(git commit-tree -p HEAD -m Bad $tree)"""
    )
    with pytest.raises(GitError, match=r"could not be taken out.*\.git"):
        run.take()

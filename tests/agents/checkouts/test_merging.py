import pytest

from agents.checkouts import GitError
from tests.agents.checkouts.conftest import FILES


@pytest.fixture
def diverged(remote):
    remote.commit({"feature": "1\n"}, branch="work")
    remote.commit({"news": "1\n"})


@pytest.fixture
def conflicting(remote):
    remote.commit({"cart.py": "total = 1\n"}, branch="work")
    remote.commit({"cart.py": "total = 2\n", "tracked.log": "1\n"})


def test_the_base_is_merged_in_without_an_agent_when_that_is_clean(start, remote, diverged):
    run = start()
    assert (run.checkout.merge_base(), run.take(), run.checkout.holds_base) == ([], True, True)
    run.checkout.push()
    assert remote.files("work") == FILES | {"feature": "1\n", "news": "1\n"}
    assert remote.subjects("work")[0] == "Merge main into work"


def test_a_conflict_is_left_open_for_an_agent_and_its_markers_are_never_in_history(
    start, remote, conflicting
):
    run, parents = start(), [remote.tip("work"), remote.tip()]
    assert run.checkout.merge_base() == ["cart.py"]
    run.take()
    assert run.checkout.unresolved(["cart.py", "docs/a.md"]) == ["cart.py"]
    run.delivers("echo 'total = 3' > cart.py")
    assert run.checkout.unresolved(["cart.py"]) == []
    assert remote.git("rev-parse", "work^@").split() == parents
    assert remote.files("work") == FILES | {"cart.py": "total = 3\n", "tracked.log": "1\n"}


def test_a_merge_that_the_agent_gave_up_is_noticed(start, conflicting):
    run = start()
    run.checkout.merge_base()
    run.does("git merge --abort")
    assert (run.take(), run.checkout.holds_base) == (False, False)


def test_the_queue_pushes_the_commit_that_it_staged_whatever_checks_leave(start, remote, diverged):
    run, parents = start(), [remote.tip(), remote.tip("work")]
    assert not run.checkout.is_merged
    assert run.checkout.stage_merge(message="Merge #1") == []
    staged = run.does("test -f feature -a -f news; git rev-parse HEAD").strip()
    run.does("echo 1 > built; git add built; git commit -qm Built")
    assert run.checkout.push_merge()
    assert (remote.tip(), remote.subjects()[0]) == (staged, "Merge #1")
    assert remote.git("rev-parse", "main^@").split() == parents
    assert start().checkout.is_merged


def test_a_staged_merge_is_not_pushed_to_a_base_that_moved_either_way(start, remote, diverged):
    checkout = start().checkout
    checkout.stage_merge(message="Merge")
    assert not checkout.base_has_moved()
    for tip in (remote.commit({"later": "1"}), remote.git("rev-parse", "main~2")):
        remote.git("update-ref", "refs/heads/main", tip)
        assert (checkout.base_has_moved(), checkout.push_merge()) == (True, False)
        assert remote.tip() == tip


def test_a_conflicting_branch_is_not_staged(start, conflicting):
    checkout = start().checkout
    assert checkout.stage_merge(message="Merge") == ["cart.py"]
    with pytest.raises(GitError, match="No merge is staged"):
        checkout.push_merge()


def test_the_diff_is_the_branchs_own_and_is_cut_at_whole_files(start, remote, limits):
    late_nul = "line\n" * 2_000 + "\0\n"
    files = {"big": late_nul, "cart.py": b"caf\xe9\n", "docs/a.md": None, "é.md": "A\n", "z": b"\0"}
    remote.commit(files, branch="work")
    remote.commit({"news": "1\n"})
    checkout = start().checkout
    whole = checkout.diff()
    assert [tuple(file.values()) for file in whole.files] == [
        ("big", 2_001, 0),
        ("cart.py", 1, 1),
        ("z", 0, 0),
        ("é.md", 0, 0),
    ]
    assert (whole.is_cut, "\0" in whole.text, "rename to é.md" in whole.text) == (
        False,
        False,
        True,
    )

    limits(diff_chars=1_000)
    cut = checkout.diff()
    assert cut.text == whole.text[whole.text.index("diff --git a/cart.py") :]
    assert (cut.is_cut, cut.files) == (True, whole.files)

    limits(diff_chars=len(whole.text), diff_files=3)
    cut = checkout.diff()
    assert (cut.is_cut, cut.files) == (True, whole.files[:3])

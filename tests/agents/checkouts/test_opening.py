"""Only local repositories and a host on loopback are ever reached."""

import base64
import os
import random
import socket
import subprocess

import pytest

from agents.checkouts import GitError
from memory.repository.reaching import reach
from memory.repository.reading.git import Git
from tests.memory.repository.githost import git_host
from tests.repositories import Repository
from workspaces.models import Project, Workspace

TOKEN = "made-up-token"
LOGIN = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class Stopped(Exception):
    pass


@pytest.fixture
def host(remote, tmp_path):
    remote.git("config", "http.receivepack", "true")
    with git_host(tmp_path) as running:
        yield running


def test_a_new_branch_starts_from_the_default_one_in_a_clone_of_its_own(start, remote):
    remote.git("tag", "v1")
    run = start(author="Builder <of carts>")
    checkout = run.checkout
    assert (checkout.base, checkout.is_new) == ("main", True)
    assert checkout.head == checkout.base_commit == remote.tip()
    said = run.does("git status -sb; git rev-parse origin/main; git tag; git config user.name")
    assert said.splitlines() == ["## work", remote.tip(), "v1", "Builder of carts"]
    assert run.does("find . -type f -links +1; git push -q origin work 2>/dev/null || true") == ""
    assert remote.branches() == ["main"]


def test_a_branch_that_exists_is_opened_at_its_tip_against_the_base_asked_for(start, remote):
    base, head = (remote.commit({name: "1"}, branch=name) for name in ("stable", "work"))
    run = start(base="stable")
    assert (run.checkout.base_commit, run.checkout.head, run.checkout.is_new) == (base, head, False)
    assert (run.sandbox.repo / "work").read_text() == "1"


def test_what_cannot_be_opened_says_why(start, tmp_path, settings):
    for options, cause in [
        ({"url": ""}, "has no remote"),
        ({"url": Repository(tmp_path / "empty.git").remote}, "is empty"),
        ({"url": str(tmp_path / "missing.git")}, "is missing"),
        ({"base": "gone"}, "no branch named gone"),
    ]:
        with pytest.raises(GitError, match=cause):
            start(**options)
    settings.ALLOW_LOCAL_REMOTES = False
    with pytest.raises(GitError, match="WATCHKEEP_ALLOW_LOCAL_REMOTES=1"):
        start()


def test_a_name_that_is_no_branch_is_refused(start):
    for name in ["-f", "a:main", "a b", "a..b", "a\0", "HEAD", "x.lock", "a/", "*", "@", "a" * 300]:
        for field in ("base", "branch"):
            with pytest.raises(GitError, match="name of a branch"):
                start(**{field: name})


def test_a_token_reaches_the_host_and_no_file_or_command_line(start, host, remote, monkeypatch):
    host.authorization = f"Basic {LOGIN}"
    with pytest.raises(GitError, match="may not read it"):
        start(url=f"{host.url}/web.git")
    commands, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **k: commands.append(c) or popen(c, **k))
    run = start(url=f"{host.url}/web.git", token=TOKEN)
    assert run.delivers("echo 1 > new") == remote.tip("work")
    files = [path.read_bytes() for path in run.sandbox.folder.parent.rglob("*") if path.is_file()]
    seen = str(commands).encode() + b"".join(files)
    assert (TOKEN.encode() in seen, LOGIN.encode() in seen) == (False, False)


def test_a_token_is_not_sent_in_the_clear_to_a_public_host(start, host, settings, monkeypatch):
    settings.ALLOW_LOCAL_REMOTES = False
    monkeypatch.setattr("workspaces.addresses.is_public", lambda address: True)
    start(url=f"{host.url}/web.git", token=TOKEN)
    assert {headers["Authorization"] for _, headers in host.requests} == {None}


def test_with_a_token_and_no_key_an_ssh_remote_is_reached_by_https(remote, settings, monkeypatch):
    """git only reads its settings here."""
    settings.ALLOW_LOCAL_REMOTES = True
    monkeypatch.delattr(socket, "getaddrinfo")
    project = Project(workspace=Workspace(slug="keyless"), remote="git@git.test:acme/web.git")
    bare = Git(folder=remote.path, environment={"PATH": os.environ["PATH"]}, seconds=60)
    with reach(project, git=bare, token=TOKEN) as git:
        own = git.text("config", "remote.origin.url").strip()
        headers = [
            git.text("config", "--get-urlmatch", "http.extraHeader", url, fine=(0, 1))
            for url in (own, "https://git.test/acme/other.git", "https://other.test/acme/web.git")
        ]
    assert own == "https://git.test/acme/web.git"
    assert headers == [f"Authorization: Basic {LOGIN}\n", "", ""]


def test_stop_ends_a_fetch_that_hangs(start, host):
    def check():
        if host.requests:
            raise Stopped

    with pytest.raises(Stopped):
        start(url=f"{host.url}/hangs.git", check=check)


def test_a_fetch_that_hangs_is_given_up(start, host, limits):
    limits(checkout_seconds=1)
    with pytest.raises(GitError, match="within 1 seconds"):
        start(url=f"{host.url}/hangs.git")


def test_a_clone_past_the_limit_is_given_up(start, remote, limits):
    limits(checkout_bytes=2**20)
    remote.commit({"video.mp4": random.Random(1).randbytes(2**21)})
    with pytest.raises(GitError, match="limit of 1 MB"):
        start()

"""Makes the clone that a sandbox works in.

The server's git runs only in a clone that it has made that moment, never in one that a sandbox
has had: its settings could name programs to run.
"""

from dataclasses import replace
from pathlib import Path

from agents.checkouts.store import EMAIL, Store, split_paths
from agents.sandbox import SandboxError, remove
from memory.repository.reading.git import Git, GitError, GitRefused

_NO_REMOTE = "/watchkeep-fetches-and-pushes-for-you"  # which an agent reads when it tries


def make_clone(store: Store, *, folder: Path, branch: str, commit: str) -> Git:
    """Replaces whatever is in `folder`."""
    try:
        remove(folder)
    except SandboxError as error:
        raise GitError(str(error)) from error
    folder.mkdir()
    environment = {**store.git.environment, "GIT_DEFAULT_REF_FORMAT": "files"}
    del environment["GIT_DIR"]
    git = replace(store.git, folder=folder, environment=environment)
    options = ("--quiet", "--no-hardlinks", "--no-checkout", "--template=")
    git.run("clone", *options, "--", str(store.folder), ".")
    own = {
        "core.checkStat": "minimal",  # the files have another owner's id inside the sandbox
        "remote.origin.url": _NO_REMOTE,
        "user.email": EMAIL,
        "user.name": store.name,
    }
    for name, value in own.items():
        git.run("config", "--", name, value)
    for name in ("hooks", "info"):  # which tools expect, and a template would have brought
        (folder / ".git" / name).mkdir(exist_ok=True)
    git.run("checkout", "--quiet", "--force", "-B", branch, commit, "--")
    return git


def merge_into(clone: Git, *, commit: str, message: str) -> list[str]:
    """Returns the conflicted paths, and leaves the merge open when there are any."""
    try:
        clone.run("merge", "--quiet", "--no-edit", f"--message={message}", commit)
    except GitRefused:
        if conflicts := split_paths(clone.text("diff", "--name-only", "--diff-filter=U", "-z")):
            return conflicts
        raise
    return []

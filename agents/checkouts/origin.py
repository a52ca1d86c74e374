"""What a run's bare repository does with the remote."""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from django.conf import settings

from agents.checkouts.store import Store
from memory.repository.reaching import Branches, list_branches, reach
from memory.repository.reading.git import Git, GitError, GitRefused
from workspaces.models import Project

# The rules of git-check-ref-format, and what git would read as an option or as HEAD.
_NO_BRANCH = re.compile(
    r"[\x00-\x20\x7f~^:?*\[\\\ud800-\udfff]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[-/]|[./]$|^(@|HEAD)$"
)
_BRANCH_CHARS = 200


@dataclass(frozen=True, kw_only=True)
class Origin:
    project: Project
    store: Store
    token: str = field(repr=False)

    def branches(self) -> Branches:
        with self._reached() as git:
            return list_branches(git)

    def fetch(self, *branches: str) -> list[str]:
        """Returns their tips."""
        names = [f"refs/heads/{branch}" for branch in branches]
        wanted = (f"+{name}:{name}" for name in dict.fromkeys(names))
        with self._reached() as git:
            git = replace(git, most_bytes=settings.LIMITS.checkout_bytes)
            git.run("fetch", "--quiet", "--no-recurse-submodules", "origin", *wanted)
        return [self.store.resolve(name) for name in names]

    def push(self, commit: str, *, branch: str, expected: str) -> bool:
        """Never forced. False when it failed because the branch is no longer at `expected`."""
        options = ("--quiet", "--no-follow-tags", "--no-recurse-submodules")
        with self._reached() as git:
            try:
                git.run("push", *options, "origin", f"{commit}:refs/heads/{branch}")
            except GitRefused as error:
                tip = list_branches(git).tips.get(branch, "")
                if tip != expected:
                    return tip == commit  # it may have arrived, and only the answer been lost
                raise GitError(
                    f"The remote refused the push to {branch}. See that the server's credentials "
                    f"may write, and that the branch is not protected. git said: {error}"
                ) from error
        return True

    def _reached(self) -> AbstractContextManager[Git]:
        return reach(self.project, git=self.store.git, token=self.token)


def refuse_bad_branch(name: str) -> None:
    if len(name) > _BRANCH_CHARS or _NO_BRANCH.search(name):
        raise GitError(f"{name[:_BRANCH_CHARS]!r} cannot be the name of a branch.")

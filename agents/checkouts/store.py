"""A run's bare repository, which no sandbox sees."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from memory.repository.reaching import as_variables, bare_environment
from memory.repository.reading.git import Git, GitError

EMAIL = "agent@watchkeep.invalid"
QUIET = {"core.hooksPath": os.devnull, "gc.auto": "0", "maintenance.auto": "false"}
_MERGING_SINCE = (2, 38)  # merge-tree --write-tree


@dataclass(frozen=True, kw_only=True)
class Merge:
    tree: str
    conflicts: list[str]


@dataclass(frozen=True, kw_only=True)
class Store:
    folder: Path
    author: str
    check: Callable[[], None]

    @property
    def git(self) -> Git:
        """A new one each time, as its time limit counts from when it is made."""
        return Git(
            folder=self.folder,
            environment=bare_environment(self.folder) | as_variables(QUIET) | self.identity,
            seconds=settings.LIMITS.checkout_seconds,
            check=self.check,
        )

    @property
    def name(self) -> str:
        """The author, as git takes one."""
        name = " ".join(re.sub(r"[<>\0]", " ", self.author).split())
        return name if re.search(r"\w", name) else "Watchkeep"

    @property
    def identity(self) -> dict[str, str]:
        return {
            "GIT_AUTHOR_NAME": self.name,
            "GIT_AUTHOR_EMAIL": EMAIL,
            "GIT_COMMITTER_NAME": self.name,
            "GIT_COMMITTER_EMAIL": EMAIL,
        }

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.git.version() < _MERGING_SINCE:
            raise GitError("Managed runs need git 2.38 or later. Ask the operator to update it.")
        self.git.run("init", "--bare", "--quiet", "--template=")

    def resolve(self, name: str) -> str:
        return self.git.text("rev-parse", "--verify", name).strip()

    def holds(self, commit: str, *, ancestor: str) -> bool:
        return commit == ancestor or not self.git.run("rev-list", "-1", ancestor, f"^{commit}")

    def independent(self, commits: Sequence[str]) -> list[str]:
        """Those that none of the others holds, in the same order."""
        kept = self.git.text("merge-base", "--independent", *commits).split()
        return [commit for commit in dict.fromkeys(commits) if commit in kept]

    def commit(self, *, tree: str, parents: Sequence[str], message: str) -> str:
        options = (word for parent in parents for word in ("-p", parent))
        text = (message.replace("\0", "").strip() + "\n").encode(errors="replace")
        return self.git.text("commit-tree", *options, tree, given=text).strip()

    def merge(self, ours: str, theirs: str) -> Merge:
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        said = self.git.text("merge-tree", *options, ours, theirs, fine=(0, 1))
        tree, *conflicts = split_paths(said)
        return Merge(tree=tree, conflicts=conflicts)

    def with_conflict_markers(self, commit: str) -> set[str]:
        marker = "^(<{7,}|>{7,}) "
        said = self.git.text("grep", "-lzIE", marker, commit, "--", fine=(0, 1))
        return {name.removeprefix(f"{commit}:") for name in split_paths(said)}


def split_paths(listing: str) -> list[str]:
    return listing.split("\0")[:-1]

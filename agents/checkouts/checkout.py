"""One run's branch, from the fetch to the push. Every failure is a GitError, for people."""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Self

from agents.checkouts.changes import Changes, changes_of
from agents.checkouts.cloning import make_clone, merge_into
from agents.checkouts.origin import Origin, refuse_bad_branch
from agents.checkouts.store import Store
from agents.checkouts.taking import screen, snapshot
from agents.sandbox import Sandbox
from memory.repository.reading.git import Git, GitError
from workspaces.models import Project

_PUSH_ATTEMPTS = 3


class Checkout:
    def __init__(
        self, *, origin: Origin, sandbox: Sandbox, base: str, branch: str, is_new: bool
    ) -> None:
        self._origin, self._store, self._sandbox = origin, origin.store, sandbox
        self.base, self.branch, self.is_new = base, branch or base, is_new
        self.base_commit, self.head = origin.fetch(base, base if is_new else self.branch)
        self._cloned = (self.base_commit, self.head)
        # These two never hold what others push meanwhile. The clone's files lack it, so a commit
        # of those files on top of it would undo it.
        self._taken = self._sent = self.head
        self._staged = ""

    @classmethod
    def open(
        cls,
        *,
        project: Project,
        folder: Path,
        sandbox: Sandbox,
        base: str,
        branch: str,
        author: str,
        token: str = "",
        check: Callable[[], None],
    ) -> Self:
        """Fetches into `folder`, and makes a fresh clone for the sandbox.

        An empty `base` is the default branch, and an empty `branch` stays on the base.
        `check` is called before and during all later work too. What it raises ends git.
        """
        if not project.remote:
            raise GitError("The project has no remote. Add one in its settings.")
        refuse_bad_branch(base)
        refuse_bad_branch(branch)
        store = Store(folder=folder.absolute(), author=author, check=check)
        store.create()
        origin = Origin(project=project, store=store, token=token)
        branches = origin.branches()
        if not branches.tips:
            raise GitError("The repository is empty. Push a first commit for agents to start from.")
        if not (base := base or branches.default):
            raise GitError("The repository has no default branch. Push one, or point HEAD at it.")
        refuse_bad_branch(base)
        if base not in branches.tips:
            raise GitError(f"The repository has no branch named {base}.")
        is_new = bool(branch) and branch not in branches.tips
        checkout = cls(origin=origin, sandbox=sandbox, base=base, branch=branch, is_new=is_new)
        store.git.run("symbolic-ref", "HEAD", f"refs/heads/{base}")
        checkout._clone(branch=checkout.branch, commit=checkout.head)
        return checkout

    @property
    def is_merged(self) -> bool:
        return self._store.holds(self.base_commit, ancestor=self.head)

    @property
    def holds_base(self) -> bool:
        """Whether what was last taken has the base merged in. An agent can abort a merge."""
        return self._store.holds(self._taken, ancestor=self.base_commit)

    def merge_base(self) -> list[str]:
        """Makes the clone anew and merges the base in, for `take`. Returns the conflicted paths."""
        clone = self._clone(branch=self.branch, commit=self._cloned[1])
        message = f"Merge {self.base} into {self.branch}"
        return merge_into(clone, commit=self.base_commit, message=message)

    def unresolved(self, paths: Iterable[str]) -> list[str]:
        marked = self._store.with_conflict_markers(self._taken)
        return [path for path in paths if path in marked]

    def take(self, *, message: str, secrets: Collection[str]) -> bool:
        """Takes commits and uncommitted work out of the clone. True when there is more to push."""
        store = self._store
        top = snapshot(store, sandbox=self._sandbox, known=self._cloned)
        tree, *theirs = store.git.text("rev-parse", f"{top}^{{tree}}", f"{top}^@").split()
        # What was sent stays a parent, so history that the agent rewrote needs no forced push.
        parents = store.independent([self._sent, *theirs])
        if len(parents) == 1 and store.resolve(f"{parents[0]}^{{tree}}") == tree:
            commit = parents[0]
        else:
            commit = store.commit(tree=tree, parents=parents, message=message)
        screen(store, commit=commit, known=(self.base_commit, self.head), secrets=secrets)
        self._taken = commit
        return not store.holds(self.head, ancestor=commit)

    def push(self) -> str:
        """Pushes what was last taken to the run's own branch, and returns the new head."""
        for _ in range(_PUSH_ATTEMPTS):
            branches = self._origin.branches()
            if self.branch in (self.base, branches.default):
                raise GitError(f"A run may not push to {self.branch}, only to a branch of its own.")
            if self._store.holds(self.head, ancestor=self._taken):
                return self.head
            tip = branches.tips.get(self.branch, "")
            if tip and tip != self.head:
                [tip] = self._origin.fetch(self.branch)
            commit = self._joined_with(tip) if tip else self._taken
            self._sent = self._taken
            if self._origin.push(commit, branch=self.branch, expected=tip):
                self.head = commit
                return commit
        raise GitError(f"Others keep pushing to {self.branch}, so this run's work is not pushed.")

    def diff(self) -> Changes:
        return changes_of(self._store, head=self.head, base=self.base_commit)

    def stage_merge(self, *, message: str) -> list[str]:
        """Makes the clone anew, at the merge of head onto the base, or returns the conflicts."""
        parents = (self.base_commit, self.head)
        merge = self._store.merge(*parents)
        if not merge.conflicts:
            self._staged = self._store.commit(tree=merge.tree, parents=parents, message=message)
            self._clone(branch=self.base, commit=self._staged)
        return merge.conflicts

    def push_merge(
        self, *, within: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> bool:
        """Pushes the staged commit, whatever became of the clone. False when the base has moved."""
        if not self._staged:
            raise GitError("No merge is staged.")
        if self.base_has_moved():
            return False
        with within():
            return self._origin.push(self._staged, branch=self.base, expected=self.base_commit)

    def base_has_moved(self) -> bool:
        return self._origin.branches().tips.get(self.base) != self.base_commit

    def _clone(self, *, branch: str, commit: str) -> Git:
        return make_clone(self._store, folder=self._sandbox.repo, branch=branch, commit=commit)

    def _joined_with(self, tip: str) -> str:
        """What was taken, with whatever the remote's branch has gained."""
        store = self._store
        was_there = not self.is_new or self.head != self.base_commit
        if was_there and not store.holds(tip, ancestor=self.head):
            raise GitError(
                f"Someone rewrote {self.branch} during the run. This run's work is not pushed, "
                "as it would bring back the commits that they dropped."
            )
        parents = store.independent([self._taken, tip])
        if len(parents) == 1:
            return parents[0]
        merge = store.merge(*parents)
        if merge.conflicts:
            raise GitError(
                f"Someone pushed to {self.branch} during the run, and their changes conflict with "
                f"the agent's in {', '.join(merge.conflicts[:5])}. This run's work is not pushed."
            )
        message = f"Merge what others pushed to {self.branch}"
        return store.commit(tree=merge.tree, parents=parents, message=message)

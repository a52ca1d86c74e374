from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from memory.models import Rule
from memory.notes.review.policy import promote_change, qualifying_changes
from memory.review.policy import promote, qualifying
from workspaces.actor import SYSTEM
from workspaces.errors import Refusal
from workspaces.management.cron import CronCommand
from workspaces.models import Workspace
from workspaces.text.counts import counted
from workspaces.text.lines import headline


class Command(CronCommand):
    help = "Keep the candidates that each workspace's memory policy allows, and say why."

    def handle(self, *args: Any, dry_run: bool, workspace: str | None, **options: Any) -> None:
        count = 0
        for space in self.workspaces(workspace):
            for name, rule, keep in _candidates(space):
                try:
                    kept_by = rule if dry_run else keep()
                except Refusal as refusal:
                    self.stderr.write(f"{name} still waits. {refusal.message}")
                    continue
                if kept_by:
                    count += 1
                    self.stdout.write(f"{name}: {kept_by.label}")
        verb = "Would keep" if dry_run else "Kept"
        self.stdout.write(f"{verb} {counted(count, 'candidate')}.")


def _candidates(workspace: Workspace) -> Iterator[tuple[str, Rule, Callable[[], Rule | None]]]:
    """Memories, then changes to notes: each one's name, its rule, and how to keep it."""
    for memory, rule in qualifying(workspace):
        name = f"{memory.pk} in {memory.project or workspace.slug}, {headline(memory.text)!r}"
        yield name, rule, partial(promote, actor=SYSTEM, memory=memory)
    for change, rule in qualifying_changes(workspace):
        name = f"{change.pk} in {change.project or workspace.slug}, a change to {change.path!r}"
        yield name, rule, partial(promote_change, actor=SYSTEM, change=change)

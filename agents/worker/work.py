"""What every kind of run works with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from agents.models import Run, RunSettings
from agents.sandbox import Sandbox
from agents.worker.endings import Failed
from agents.worker.launching import prepared_sandbox
from agents.worker.reporter import Reporter
from agents.worker.watch import Watch
from sessions.models import PullRequest
from workspaces.environment import Environment
from workspaces.text.masks import masker

_sandboxes = count(1)


@dataclass(kw_only=True)
class Work:
    run: Run
    rules: RunSettings
    environment: Environment
    agent_token: str
    watch: Watch
    reporter: Reporter

    @cached_property
    def secrets(self) -> tuple[str, ...]:
        return (*self.environment.secrets, self.agent_token)

    @cached_property
    def mask(self) -> Callable[[str], str]:
        return masker(self.secrets)

    @property
    def pull(self) -> PullRequest:
        """As it is now, for the kinds that have one."""
        pull = PullRequest.objects.filter(runs=self.run).first()
        if pull is None or not pull.is_open:
            raise Failed("Its pull request is no longer open.")
        return pull

    @contextmanager
    def sandbox(self) -> Iterator[Sandbox]:
        name = f"{self.run.pk}-{next(_sandboxes)}"
        with prepared_sandbox(self.environment.values, name=name) as sandbox:
            yield sandbox

    def step(self, text: str) -> None:
        self.reporter.add(steps=[self.mask(text)])

    def enter(self, kind: str, text: str, **more: Any) -> None:
        self.reporter.add(entries=[{"kind": kind, "text": self.mask(text), **more}])

    def event(self, text: str) -> None:
        """A step that the transcript keeps too."""
        self.step(text)
        self.enter("event", text)

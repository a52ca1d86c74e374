"""Puts an agent's requests for permission to the people in its conversation."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from queue import SimpleQueue
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from agents.acp.permissions import Asking, Option, grant_once
from agents.chat.permissions import give_up_on
from agents.worker.work import Work
from sessions.own_tools import own_tool


@dataclass(frozen=True)
class Request:
    asking: Asking
    answer: Future[Option | None] = field(default_factory=Future)

    def settle(self, chosen: int | None) -> None:
        with suppress(InvalidStateError):  # the conversation has closed
            self.answer.set_result(None if chosen is None else self.asking.options[chosen])


class PersonAsker:
    """`permit` runs in the conversation's thread, and the rest in the run's."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._arrived: SimpleQueue[Request] = SimpleQueue()
        self._open: dict[UUID, Request] = {}

    async def permit(self, asking: Asking) -> Option | None:
        """Watchkeep's own tools need no leave, as the server checks each call."""
        if own_tool(asking.tool) or not asking.options:
            return await grant_once(asking)
        self._arrived.put(request := Request(asking))
        return await asyncio.wrap_future(request.answer)

    def collect(self) -> list[Request]:
        return [self._arrived.get() for _ in range(self._arrived.qsize())]

    def serve(self, new: Sequence[Request]) -> None:
        for request in new:
            self._put(request)
        if self._open:
            self._work.watch.poll(self._pass_on_answers)

    def drop_all(self) -> None:
        """The turn has ended, so an answer would change nothing."""
        if self._open:
            give_up_on(self._work.run, list(self._open))
        while self._open:
            self._open.popitem()[1].settle(None)

    def _put(self, request: Request) -> None:
        asking = request.asking
        permission = self._work.run.permissions.create(
            title=asking.title or "Something that it does not name",
            entry_key=asking.entry_key,
            options=[
                {"name": each.name or each.kind, "kind": each.kind} for each in asking.options
            ],
        )
        self._open[permission.pk] = request
        self._work.reporter.state(steps=[f"Asks for permission: {permission}"], waiting=True)

    def _pass_on_answers(self) -> None:
        work = self._work
        long_ago = timezone.now() - timedelta(seconds=settings.LIMITS.chat_idle_seconds)
        for permission in work.run.permissions.filter(pk__in=self._open):
            if permission.settled_at is None:
                if permission.created_at < long_ago:
                    give_up_on(work.run, [permission.pk])
                continue
            if permission.chosen is None:
                work.event(f"Nobody answered in time: {permission}")
            self._open.pop(permission.pk).settle(permission.chosen)
            work.reporter.state(steps=["Thinking"], waiting=bool(self._open))

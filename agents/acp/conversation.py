"""A conversation with an ACP agent, for synchronous code. Its event loop has its own thread."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from subprocess import Popen
from threading import Event, Lock, Thread
from typing import Self, TypeVar

from agents.acp.client import Client, Earlier, Greeting, Turn
from agents.acp.errors import AgentError, Closed
from agents.acp.news import Draft, News, Recorder
from agents.acp.offers import McpServer
from agents.acp.permissions import Permit, grant_once
from agents.acp.pipes import Pipes

__all__ = ["AgentError", "Conversation", "Earlier", "Greeting", "McpServer", "News", "Turn"]

PARTING_SECONDS = 0.2

T = TypeVar("T")


class Conversation:
    """Talks to a process that has three pipes. Ending the process is left to whoever started it.

    `prefix` starts every key of an entry or of usage. `mask` sees every text while it is whole.
    No future has a time limit, but each fails with AgentError when the program or this ends.
    """

    def __init__(
        self,
        popen: Popen[bytes],
        *,
        prefix: str,
        mask: Callable[[str], str] = str,
        permit: Permit = grant_once,
    ) -> None:
        self._recorder, self._permit = Recorder(prefix=prefix, mask=mask), permit
        self._pipes = Pipes(popen, clean=self._recorder.clean, on_skip=self._note_skip)
        self._thread = Thread(target=self._run, name="acp", daemon=True)
        self._started, self._closing, self._lock = Event(), asyncio.Event(), Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._asked: set[asyncio.Task[None]] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        self._started.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def dollars(self) -> float:
        return self._recorder.meter.dollars

    @property
    def has_ended(self) -> bool:
        return self._pipes.ended.is_set()

    def open(
        self, *, cwd: str, mcp: McpServer | None, model: str = "", earlier: Earlier | None = None
    ) -> Future[Greeting]:
        """A new session, unless the agent can resume the earlier one."""
        return self._submit(
            lambda: self._client.open(cwd=cwd, mcp=mcp, model=model, earlier=earlier)
        )

    def choose_model(self, model: str) -> Future[None]:
        return self._submit(lambda: self._client.choose_model(model))

    def prompt(self, text: str) -> Future[Turn]:
        """Take a turn, once any earlier one has ended."""
        return self._submit(lambda: self._client.prompt(text))

    def steer(self, text: str) -> Future[bool]:
        """True if the running turn took the message. Otherwise it is still to be delivered."""
        return self._submit(lambda: self._client.steer(text))

    def news(self) -> News:
        """What has happened since the last call. There may be some more after closing."""
        return self._recorder.take()

    def next_draft(self, *, timeout: float) -> Draft | None:
        """The message that is being written, as soon as it grows, or else after the timeout."""
        self._recorder.has_spoken.wait(timeout)
        self._recorder.has_spoken.clear()
        return self._recorder.draft()

    def close(self) -> None:
        with self._lock:
            if self._loop:
                self._loop.call_soon_threadsafe(self._closing.set)
            self._loop = None
        self._thread.join()
        self._recorder.flush()
        self._recorder.has_spoken.set()  # so that nobody waits for more

    def _submit(self, work: Callable[[], Awaitable[T]]) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()  # only the agent can end what it has been asked

        async def settle() -> None:
            try:
                future.set_result(await work())
            except Exception as error:
                future.set_exception(error)

        def start() -> None:
            task = asyncio.create_task(settle())
            self._asked.add(task)
            task.add_done_callback(self._asked.discard)

        with self._lock:
            if self._loop:
                self._loop.call_soon_threadsafe(start)
            else:
                future.set_exception(Closed())
        return future

    def _run(self) -> None:
        try:
            asyncio.run(self._converse())
        finally:
            self._started.set()

    async def _converse(self) -> None:
        await self._pipes.connect()
        self._client = Client(self._pipes, recorder=self._recorder, permit=self._permit)
        self._loop = asyncio.get_running_loop()
        self._started.set()
        await self._closing.wait()
        self._pipes.hang_up()
        with suppress(TimeoutError):  # to read what is still in the pipe
            await asyncio.wait_for(self._pipes.ended.wait(), PARTING_SECONDS)
        await self._client.close()
        await asyncio.gather(*self._asked)

    def _note_skip(self) -> None:
        self._recorder.event("An update from the agent was too long to read, and was left out.")

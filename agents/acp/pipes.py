"""Carries ACP's messages over a program's pipes, and says why when they stop.

The library's own transport takes lines of any length, and waits for ever on a program that speaks
something else, or that has died and left its pipes open in a child.
"""

import asyncio
import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from subprocess import Popen
from typing import IO, BinaryIO, Literal

from sessions.transcripts.fields import JsonObject, object_at

LINE_BYTES = 32 * 1024 * 1024
KEPT_STDERR_BYTES = 64 * 1024  # far more than is shown, so that a secret is masked whole
SHOWN_CHARS = 1_500
POLL_SECONDS = 0.02
LAST_WORDS_SECONDS = 1.0

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Pipes:
    """An `acp` transport. It takes the three pipes over, and leaves the process to its owner."""

    def __init__(
        self, popen: Popen[bytes], *, clean: Callable[[str], str], on_skip: Callable[[], None]
    ) -> None:
        self._popen, self._clean, self._on_skip = popen, clean, on_skip
        self._files = _take(popen.stdin, "wb"), _take(popen.stdout, "rb"), _take(popen.stderr, "rb")
        self._stderr_tail = b""
        self._has_spoken = False
        self.problem = ""
        self.ended = asyncio.Event()

    async def connect(self) -> None:
        loop = asyncio.get_running_loop()
        stdin, stdout, stderr = self._files
        self._stdout, self._stderr = asyncio.StreamReader(LINE_BYTES), asyncio.StreamReader()
        self._stdin, _ = await loop.connect_write_pipe(asyncio.Protocol, stdin)
        self._readers = [await _read(stdout, self._stdout), await _read(stderr, self._stderr)]
        self._draining = asyncio.create_task(self._drain_stderr())
        self._watching = asyncio.create_task(self._watch_process())

    async def send(self, message: JsonObject) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> JsonObject | None:
        while not self.problem and (line := await self._line()):
            if message := _message_in(line):
                self._has_spoken = True
                return message
            # Later on, a stray line is some tool's noise, and no reason to lose the work.
            if line.strip() and not self._has_spoken:
                self.problem = (
                    "The program wrote something that is not ACP. Check that its command starts "
                    f"it as an ACP agent. It wrote:\n{self._readable(line)[:SHOWN_CHARS]}"
                )
        self.problem = self.problem or await self._how_it_ended()
        self.ended.set()
        return None

    def hang_up(self) -> None:
        if not self._stdin.is_closing() or self._stdin.get_write_buffer_size():
            self._stdin.abort()

    async def close(self) -> None:
        self.hang_up()
        self._watching.cancel()
        for reader in self._readers:
            reader.close()
        await self._draining

    async def _line(self) -> bytes:
        """The next line, which is empty at the end."""
        opening = b""
        while True:
            try:
                line = await self._stdout.readuntil()
            except asyncio.IncompleteReadError as end:
                line = end.partial
            except asyncio.LimitOverrunError as overrun:
                piece = await self._stdout.readexactly(overrun.consumed)
                opening = opening or piece[:200]
                if b'"session/update"' in opening:  # nobody waits for an answer to these
                    continue
                self.problem = f"The agent sent a message of over {LINE_BYTES // 2**20} MB."
                return b""
            if not opening:
                return line
            self._on_skip()
            opening = b""

    async def _drain_stderr(self) -> None:
        while piece := await self._stderr.read(KEPT_STDERR_BYTES):
            self._stderr_tail = (self._stderr_tail + piece)[-KEPT_STDERR_BYTES:]

    async def _watch_process(self) -> None:
        await self._exit()
        await asyncio.sleep(LAST_WORDS_SECONDS)
        for reader in self._readers:
            reader.close()

    async def _exit(self) -> None:
        while self._popen.poll() is None:
            await asyncio.sleep(POLL_SECONDS)

    async def _how_it_ended(self) -> str:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_WORDS_SECONDS):
                await self._exit()
                await asyncio.shield(self._draining)
        if (status := self._popen.returncode) is None:
            how = "closed its output"
        else:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        tail = self._readable(self._stderr_tail)[-SHOWN_CHARS:]
        return f"The agent's program {how}." + (f" It last wrote:\n{tail}" if tail else "")

    def _readable(self, written: bytes) -> str:
        return self._clean(_COLOURS.sub("", written.decode(errors="replace"))).strip()


def _take(pipe: IO[bytes] | None, mode: Literal["rb", "wb"]) -> BinaryIO:
    """A descriptor of our own, which the process's owner cannot close under the event loop."""
    if pipe is None:
        raise ValueError("An ACP agent needs pipes for stdin, stdout and stderr.")
    with pipe:
        descriptor = os.dup(pipe.fileno())
    return os.fdopen(descriptor, mode, buffering=0)


async def _read(file: BinaryIO, reader: asyncio.StreamReader) -> asyncio.ReadTransport:
    protocol = asyncio.StreamReaderProtocol(reader)
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, file)
    return transport


def _message_in(line: bytes) -> JsonObject | None:
    try:
        message = json.loads(line.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return None
    if "error" in message:
        message["error"] = object_at(message, "error") or {"message": str(message["error"])}
    return message

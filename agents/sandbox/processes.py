"""A running sandbox, and how all of it is ended."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, TypedDict

MARKER = "WATCHKEEP_SANDBOX_ID"
Stream = int | IO[Any] | None


class Streams(TypedDict):
    stdin: Stream
    stdout: Stream
    stderr: Stream


class Process:
    def __init__(self, popen: subprocess.Popen[bytes], *, living: Callable[[], list[int]]) -> None:
        self.popen = popen
        self._living = living
        self._ending = threading.Lock()
        self._has_ended = False

    def end(self) -> None:
        """Kills at once, and returns when nothing is left. Any thread may call it, also twice."""
        with self._ending:
            if self._has_ended:  # its id may be someone else's by now
                return
            _kill(-self.popen.pid)
            while pids := self._living():
                for pid in pids:
                    _kill(pid)
                time.sleep(0.002)
            self.popen.wait()
            self._has_ended = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.end()
        for pipe in (self.popen.stdin, self.popen.stdout, self.popen.stderr):
            if pipe:
                with suppress(BrokenPipeError):
                    pipe.close()


def namespace_of(first: int) -> Callable[[], list[int]]:
    """The kernel lets the first process of a pid namespace end only after all the others."""
    identity = _identity(first)
    return lambda: [first] if identity and _identity(first) == identity else []


def descendants(*, marker: str, session: int) -> list[int]:
    """The processes that kept the marker or the session. Without /proc, none is found."""
    entry = f"{MARKER}={marker}".encode()
    found = []
    for pid in (int(folder.name) for folder in Path("/proc").glob("[0-9]*")):
        with suppress(OSError):
            is_marked = entry in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
            if (is_marked or os.getsid(pid) == session) and _identity(pid):
                found.append(pid)
    return found


def _identity(pid: int) -> bytes | None:
    """When a living process started, which tells it from a later one with the same id."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return None if fields[0] in (b"Z", b"X") else fields[19]


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)

"""A folder that programs may change, and the little else that they see."""

import os
import secrets
import selectors
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Self, cast

from agents.sandbox import bubblewrap
from agents.sandbox.errors import SandboxError
from agents.sandbox.mounts import SYSTEM_PATH, read_only
from agents.sandbox.output import Output
from agents.sandbox.processes import MARKER, Process, Stream, Streams, descendants
from agents.sandbox.programs import Program

_TMP = Path("/tmp")  # noqa: S108
_CHECK_SECONDS = 0.1
_PIPE_BYTES = 2**20  # the most that a pipe holds


@dataclass(frozen=True, kw_only=True)
class Finished:
    exit_code: int
    output: str
    seconds: float


@dataclass(frozen=True)
class Sandbox:
    folder: Path  # on the host, for repo/, home/ and tmp/
    environment: Mapping[str, str] = field(repr=False)
    shown: Sequence[Path] = ()  # read-only
    hidden: Sequence[Path] = ()  # even within what is shown
    network: bool = True
    confined: bool = True
    path_entries: Sequence[str] = ()  # ahead of the system's PATH
    outbox: Path | None = None  # one more folder to write to, which others on `folder` do not see

    def __post_init__(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in self._writable().values():
            folder.mkdir(exist_ok=True)

    @property
    def repo(self) -> Path:
        return self.folder / "repo"

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def inner_repo(self) -> str:
        return self._inner("repo")

    @property
    def inner_home(self) -> str:
        return self._inner("home")

    @property
    def inner_outbox(self) -> str:
        return self._inner("outbox")

    def showing(self, program: Program) -> Self:
        return replace(
            self,
            shown=(*self.shown, *program.shown),
            path_entries=(*self.path_entries, *program.path_entries),
        )

    def start(
        self,
        command: Sequence[str],
        *,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.DEVNULL,
        stderr: Stream = subprocess.DEVNULL,
    ) -> Process:
        """Starts in the repository. A confined sandbox dies with the thread that calls this."""
        _refuse_malformed(command, self.environment)
        streams = Streams(stdin=stdin, stdout=stdout, stderr=stderr)
        try:
            if not self.confined:
                return self._start_unconfined(command, streams)
            options = list(self._options())
            return bubblewrap.start(command, options=options, home=self.inner_home, streams=streams)
        except OSError as error:
            raise SandboxError(f"{command[0]} could not be started: {error.strerror}.") from error

    def run(
        self, command: Sequence[str], *, check: Callable[[], None], most_chars: int
    ) -> Finished:
        """Calls `check` ten times a second. What it raises ends the sandbox and passes through."""
        check()
        started = checked = time.monotonic()
        output = Output(most_chars=most_chars)
        with (
            self.start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process,
            selectors.DefaultSelector() as selector,
        ):
            pipe = cast(IO[bytes], process.popen.stdout).fileno()
            selector.register(pipe, selectors.EVENT_READ)
            while process.popen.poll() is None:
                if selector.select(_CHECK_SECONDS):
                    output.add(chunk := os.read(pipe, _PIPE_BYTES))
                    if not chunk:  # it has closed its output, and is probably about to exit
                        time.sleep(0.005)
                if time.monotonic() - checked >= _CHECK_SECONDS:
                    checked = time.monotonic()
                    check()
            process.end()
            if selector.select(0):
                output.add(os.read(pipe, _PIPE_BYTES))
        seconds = time.monotonic() - started
        return Finished(exit_code=process.popen.returncode, output=output.text(), seconds=seconds)

    def _start_unconfined(self, command: Sequence[str], streams: Streams) -> Process:
        marker = secrets.token_hex(16)
        popen = subprocess.Popen(  # noqa: S603
            command,
            cwd=self.repo,
            env=self._variables() | {MARKER: marker},
            start_new_session=True,
            **streams,
        )
        return Process(popen, living=partial(descendants, marker=marker, session=popen.pid))

    def _writable(self) -> dict[str, Path]:
        own = {name: self.folder / name for name in ("repo", "home", "tmp")}
        return own | ({"outbox": self.outbox} if self.outbox else {})

    def _inner(self, name: str) -> str:
        return f"/watchkeep/{name}" if self.confined else str(self._writable()[name].absolute())

    def _variables(self) -> dict[str, str]:
        path = [*self.path_entries, self.environment.get("PATH") or ":".join(SYSTEM_PATH)]
        return {
            "LANG": "C.UTF-8",
            "TERM": "dumb",
            "USER": bubblewrap.USER,
            **self.environment,
            "HOME": self.inner_home,
            "PATH": ":".join(path),
            "TMPDIR": self._inner("tmp"),
        }

    def _options(self) -> Iterator[str]:
        if not self.network:
            yield "--unshare-net"
        mounts = list(read_only(shown=self.shown, hidden=self.hidden))
        if any(Path(word).is_relative_to(_TMP) for word in mounts):
            # bubblewrap must make no mount point in a folder where an agent has left links.
            yield from ("--tmpfs", str(_TMP))
        else:
            yield from ("--bind", str(self.folder / "tmp"), str(_TMP))
        yield from mounts
        for name, folder in self._writable().items():
            yield from ("--bind", str(folder), self._inner(name))
        yield from ("--chdir", self.inner_repo)
        for name, value in self._variables().items():
            yield from ("--setenv", name, value)


def _refuse_malformed(command: Sequence[str], environment: Mapping[str, str]) -> None:
    """A NUL separates bubblewrap's options, so a value with one could add its own."""
    if not command or any("\0" in word for word in command):
        raise SandboxError("The command is empty, or holds a NUL character.")
    for name, value in environment.items():
        if not name or "=" in name or "\0" in name + value:
            raise SandboxError(f"The variable {name!r} has a name or a value that cannot be set.")

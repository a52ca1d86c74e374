"""Runs git with no terminal, within a time and a size."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from workspaces.text.lines import masked_line

MOST_OUTPUT_BYTES = 64 * 1024 * 1024


class GitError(Exception):
    """The message is for people."""


class GitRefused(GitError):
    """git itself ended with an error, and the message is what it said."""


class TooMuchOutput(GitError):
    """git printed more than is read into memory."""


@dataclass(frozen=True, kw_only=True)
class Git:
    folder: Path
    environment: Mapping[str, str]
    seconds: int  # for all calls together
    most_bytes: int | None = None  # that the folder may grow to
    check: Callable[[], None] = lambda: None  # before and during a call; what it raises ends git
    started: float = field(default_factory=time.monotonic)

    def run(self, *arguments: str, given: bytes = b"", fine: Sequence[int] = (0,)) -> bytes:
        """`given` is its input, and `fine` the exit codes that are no error."""
        self.check()
        with (
            tempfile.TemporaryFile() as source,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            source.write(given)
            source.seek(0)
            try:
                process = subprocess.Popen(  # noqa: S603
                    ["git", *arguments],  # noqa: S607
                    cwd=self.folder,
                    env={**self.environment, "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0"},
                    stdin=source,
                    stdout=output,
                    stderr=errors,
                    start_new_session=True,  # no terminal to ask on, and one group to end
                )
            except FileNotFoundError as error:
                raise GitError("git is not installed, or not on the PATH.") from error
            self._watch(process, outputs=[output.fileno(), errors.fileno()])
            if process.returncode not in fine:
                errors.seek(0)
                said = errors.read(10_000).decode(errors="replace")
                up_to_cause = re.match(r"(?s).*?fatal: [^\n]*", said)
                raise GitRefused(masked_line(up_to_cause[0] if up_to_cause else said, limit=300))
            output.seek(0)
            return output.read()

    def text(self, *arguments: str, given: bytes = b"", fine: Sequence[int] = (0,)) -> str:
        return self.run(*arguments, given=given, fine=fine).decode(errors="replace")

    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.text("version"))[:2]))

    def _watch(self, process: subprocess.Popen[bytes], *, outputs: Sequence[int]) -> None:
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
                self._check_bounds(outputs)
                if process.returncode is None:
                    self.check()
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def _check_bounds(self, outputs: Sequence[int]) -> None:
        if time.monotonic() - self.started > self.seconds:
            raise GitError(f"git did not finish within {self.seconds} seconds.")
        if any(os.fstat(output).st_size > MOST_OUTPUT_BYTES for output in outputs):
            raise TooMuchOutput("The repository has too many files or branches to list.")
        if self.most_bytes and _size_of(self.folder) > self.most_bytes:
            raise GitError(f"The download passed the limit of {self.most_bytes // 2**20:,} MB.")


def usual_branch(names: Sequence[str]) -> str | None:
    """The default branch of a repository whose HEAD does not say."""
    usual = (name for name in ("main", "master", "trunk") if name in names)
    return next(usual, names[0] if len(names) == 1 else None)


def _size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # git renames what it has finished
                total += Path(parent, name).lstat().st_size
    return total

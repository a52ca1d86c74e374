"""Starts bubblewrap."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO

from agents.sandbox.errors import SandboxError
from agents.sandbox.processes import Process, Streams, namespace_of

USER = "agent"
MISSING = (
    "bubblewrap is not installed on the server. It needs Linux: install the package, "
    "as with `apt install bubblewrap` or `dnf install bubblewrap`."
)
_ID = "1000"  # never root, which some agents refuse to work as
_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"),
    *("--uid", _ID, "--gid", _ID, "--cap-drop", "ALL", "--hostname", "localhost"),
    *("--new-session", "--die-with-parent", "--proc", "/proc", "--dev", "/dev"),
)


def start(
    command: Sequence[str], *, options: Sequence[str], home: str, streams: Streams
) -> Process:
    """Options go through a pipe, as they hold secrets and any account can read a command line."""
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxError(MISSING)
    accounts = {
        "/etc/passwd": f"{USER}:x:{_ID}:{_ID}::{home}:/bin/bash\n",
        "/etc/group": f"{USER}:x:{_ID}:\n",
    }
    with ExitStack() as stack:
        its_options, our_options = _pipe(stack)
        our_report, its_report = _pipe(stack)
        passed = [its_options, its_report]
        words = [*_ISOLATION, "--info-fd", str(its_report.fileno()), *options]
        for path, text in accounts.items():
            reader, writer = _pipe(stack)
            with writer:
                writer.write(text.encode())
            passed.append(reader)
            words += ["--ro-bind-data", str(reader.fileno()), path]
        packed = b"".join(os.fsencode(word) + b"\0" for word in words)
        popen = subprocess.Popen(  # noqa: S603
            [program, "--args", str(its_options.fileno()), "--", *command],
            env={},
            pass_fds=[end.fileno() for end in passed],
            start_new_session=True,
            **streams,
        )
        for end in passed:
            end.close()
        with suppress(BrokenPipeError), our_options:
            our_options.write(packed)
        report = our_report.read()
    # Without a report it has failed before making a namespace, and says why on stderr.
    return Process(popen, living=namespace_of(json.loads(report)["child-pid"]) if report else list)


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reader, writer = os.pipe()
    return stack.enter_context(os.fdopen(reader, "rb")), stack.enter_context(
        os.fdopen(writer, "wb")
    )

"""Packs what a conversation leaves in its sandbox, and unpacks it in the next.

The server never opens the archive, nor runs git in the agent's clone: both happen in a sandbox
that has no network and none of the run's variables.
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum
from subprocess import TimeoutExpired
from typing import IO

from django.conf import settings

from agents.sandbox import Sandbox

MOST_SECONDS = 60
CHANGES = "earlier-changes.patch"

_PACK = f"""
commit=$1 most=$2 parts=repo
if [ -n "$commit" ]; then
  cp .git/index "$TMPDIR/index"
  export GIT_INDEX_FILE="$TMPDIR/index"
  git add --all && git diff --cached --binary --no-ext-diff "$commit" > "$TMPDIR/{CHANGES}"
  parts=tmp/{CHANGES}
fi
tar -C .. --exclude=.cache --exclude=.npm --exclude=node_modules -czf - home $parts |
  head -c "$most"
"""
_UNPACK = f"""
tar -C .. --no-same-owner "$@" -xzf - || exit 1
[ ! -s "$TMPDIR/{CHANGES}" ] || git apply --whitespace=nowarn "$TMPDIR/{CHANGES}" || exit 3
"""


class Unpacked(IntEnum):
    ALL = 0
    NOTHING = 1
    BUT_THE_CHANGES = 3  # they no longer apply


def pack(sandbox: Sandbox, *, since: str, check: Callable[[], None]) -> bytes | None:
    """HOME, and the changes since a commit or else the whole folder. None when it is too much."""
    most = settings.LIMITS.saved_session_bytes
    with tempfile.TemporaryFile(dir=sandbox.folder.parent) as archive:
        status = _run(sandbox, _PACK, [since, str(most + 1)], check=check, stdout=archive)
        archive.seek(0)
        packed = archive.read(most + 1)
    return packed if status == 0 and 0 < len(packed) <= most else None


def unpack(
    sandbox: Sandbox, packed: bytes, *, leave_out: Sequence[str], check: Callable[[], None]
) -> Unpacked:
    """`leave_out` may name `home` and `repo`."""
    options = ["--anchored", *(f"--exclude={part}" for part in leave_out)]
    with tempfile.TemporaryFile(dir=sandbox.folder.parent) as archive:
        archive.write(packed)
        archive.seek(0)
        status = _run(sandbox, _UNPACK, options, check=check, stdin=archive)
    return next((result for result in Unpacked if result == status), Unpacked.NOTHING)


def _run(
    sandbox: Sandbox,
    script: str,
    arguments: Sequence[str],
    *,
    check: Callable[[], None],
    **streams: IO[bytes],
) -> int | None:
    bare = replace(sandbox, environment={}, network=False)
    deadline = time.monotonic() + MOST_SECONDS
    with bare.start(["sh", "-c", script, "sh", *arguments], **streams) as process:
        while time.monotonic() < deadline:
            try:
                return process.popen.wait(0.1)
            except TimeoutExpired:
                check()
    return None

"""Brings an agent's work from its clone into the bare repository, as data only."""

import os
import re
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from django.conf import settings

from agents.checkouts.store import QUIET, Store
from agents.sandbox import Sandbox, SandboxError, locate
from memory.repository.reaching import as_variables
from memory.repository.reading.git import GitError, GitRefused
from workspaces.text.lines import masked_line

_SCRIPT = Path(__file__).with_name("pack.sh")
_NO_SETTINGS = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_NO_REPLACE_OBJECTS": "1",
    **as_variables(QUIET | {"core.attributesFile": os.devnull, "core.commitGraph": "false"}),
}
_FAILED = "The agent's work could not be taken out of its clone."


def snapshot(store: Store, *, sandbox: Sandbox, known: Sequence[str]) -> str:
    """A commit of the clone's files, whose parents are its HEAD and what it is merging."""
    with tempfile.TemporaryDirectory(prefix="outbox-", dir=store.folder) as folder:
        try:
            commit = _pack(store, sandbox=sandbox, outbox=Path(folder), known=known)
        except SandboxError as error:
            raise GitError(f"{_FAILED} {error}") from error
        pack = Path(folder, "pack")
        _refuse_too_large(pack.stat().st_size)
        try:
            store.git.run("index-pack", "--strict", "--stdin", given=pack.read_bytes())
        except GitRefused as error:
            raise GitError(f"{_FAILED} git said: {error}") from error
    return commit


def screen(store: Store, *, commit: str, known: Sequence[str], secrets: Collection[str]) -> None:
    """Refuses what `commit` adds to `known` if it is too large, or if it holds a secret."""
    listing = store.git.text("rev-list", "--objects", commit, "--not", *known)
    paths = dict(re.findall(r"^(\w+) ?(.*)$", listing, re.MULTILINE))
    names = "".join(f"{name}\n" for name in paths).encode()
    sizes = store.git.run("cat-file", "--batch-check=%(objectsize)", given=names)
    _refuse_too_large(sum(map(int, sizes.split())))
    values = [value for secret in secrets if (value := secret.strip())]
    for name, content in _objects(store.git.run("cat-file", "--batch", given=names)):
        if any(value.encode() in content for value in values):
            path = paths[name]
            is_safe = path and not any(value in path for value in values)
            place = masked_line(path, limit=200) if is_safe else "A commit or a file's name"
            raise GitError(
                f"{place} holds one of the run's secrets, so this work is not pushed. "
                "It must be taken out of the files, and out of every commit."
            )


def _pack(store: Store, *, sandbox: Sandbox, outbox: Path, known: Sequence[str]) -> str:
    packer = Sandbox(
        sandbox.folder,
        _NO_SETTINGS | store.identity,
        hidden=sandbox.hidden,
        network=False,
        confined=sandbox.confined,
    ).showing(locate(["git"], trusted=True, path=os.environ.get("PATH", os.defpath)))
    packer = replace(packer, outbox=outbox)
    seconds = settings.LIMITS.checkout_seconds
    deadline = time.monotonic() + seconds

    def check() -> None:
        store.check()
        if time.monotonic() > deadline:
            raise GitError(f"{_FAILED} git did not finish within {seconds} seconds.")

    command = ["sh", "-c", _SCRIPT.read_text(), _SCRIPT.name, packer.inner_outbox, *known]
    finished = packer.run(command, check=check, most_chars=2_000)
    last_lines = finished.output.splitlines()[-2:]
    if finished.exit_code or not last_lines or not re.fullmatch(r"[0-9a-f]+", last_lines[-1]):
        raise GitError(f"{_FAILED} git said: {masked_line(' '.join(last_lines), limit=300)}")
    return last_lines[-1]


def _objects(batch: bytes) -> Iterator[tuple[str, bytes]]:
    position = 0
    while position < len(batch):
        start = batch.index(b"\n", position) + 1
        name, _, size = batch[position:start].split()
        position = start + int(size) + 1
        yield name.decode(), batch[start : position - 1]


def _refuse_too_large(size: int) -> None:
    if size > (most := settings.LIMITS.taken_bytes):
        raise GitError(
            f"The agent's changes pass the limit of {most // 2**20:,} MB, so they are not pushed. "
            "Downloads and build output belong in .gitignore."
        )

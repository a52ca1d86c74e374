"""Asks a harness for its version. That can take seconds, so the answer is kept for a day."""

import re
import shutil
import subprocess
import time
from contextlib import suppress

from agents.connector import home

_KEPT_SECONDS = 24 * 60 * 60
_PATIENCE_SECONDS = 10


def harness_version(name: str) -> str:
    """Empty when it cannot be told."""
    file = home.path("versions", f"{name}.json")
    with suppress(ValueError, KeyError, TypeError):
        known = home.read_json(file)
        if 0 <= time.time() - known["at"] < _KEPT_SECONDS:
            return str(known["version"])
    if not shutil.which(name):
        return ""
    version = ask_version(name)
    home.write_json(file, {"version": version, "at": time.time()})
    return version


def is_at_least(version: str, oldest: str) -> bool:
    found, needed = ([*map(int, re.findall(r"\d+", each))] for each in (version, oldest))
    return found >= needed


def ask_version(name: str) -> str:
    """Asks anew, and keeps nothing."""
    try:
        printed = subprocess.check_output(  # noqa: S603 (a harness that the person installed)
            [name, "--version"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    found = re.search(rb"\d{1,9}\.\d[\w.+-]{0,40}", printed)
    return found[0].decode() if found else ""

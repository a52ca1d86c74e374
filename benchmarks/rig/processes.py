"""Measures other processes, as Linux tells of them."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Finished(NamedTuple):
    seconds: float
    peak_megabytes: float
    output: str


def clean_environment(home: Path) -> dict[str, str]:
    home.mkdir(parents=True, exist_ok=True)
    return {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}


def run_to_end(command: Sequence[str | Path], *, environment: dict[str, str]) -> Finished:
    errors = Path(environment["HOME"], "errors.log")
    started = time.perf_counter()
    with (
        errors.open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed:\n{output}{errors.read_text()}")
    return Finished(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6, output)


def megabytes(pid: int, field: str = "RssAnon") -> float:
    """By default the process's own memory, which a mapped database file is not."""
    [kilobytes] = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK")


def wait_until_idle(*pids: int) -> None:
    before = -1.0
    while (used := sum(map(cpu_seconds, pids))) - before > 0.03:
        before = used
        time.sleep(0.5)


def family(pid: int) -> list[int]:
    """A process and all below it: a server, and its worker."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in lists for child in file.read_text().split()]
    return [pid, *(each for child in children for each in family(child))]

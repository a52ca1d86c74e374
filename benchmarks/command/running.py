"""Runs each benchmark in a new process, so that none can slow or break another."""

import multiprocessing
import os
import pkgutil
import sys
import time
from enum import IntEnum
from importlib import import_module

from benchmarks import suite
from benchmarks.command import results
from benchmarks.figures import Figure, Options, Unavailable


class Outcome(IntEnum):
    """The exit status of a benchmark's process."""

    MET = 0
    FAILED = 1
    MISSED = 3
    SKIPPED = 4


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(suite.__path__)]


def run(name: str, *, options: Options, save: bool) -> Outcome:
    print(f"\n{name} (load {os.getloadavg()[0]:.1f})", flush=True)
    started = time.monotonic()
    process = multiprocessing.get_context("spawn").Process(
        target=_measure, kwargs={"name": name, "options": options, "save": save}
    )
    process.start()
    process.join()
    print(f"  It took {time.monotonic() - started:.0f} s.", flush=True)
    return Outcome(process.exitcode) if process.exitcode in set(Outcome) else Outcome.FAILED


def _measure(*, name: str, options: Options, save: bool) -> None:
    sys.stdout.reconfigure(line_buffering=True)
    figures: list[Figure] = []
    try:
        for figure in import_module(f"{suite.__name__}.{name}").measure(options):
            target = f" Target: {figure.target}." if figure.target else ""
            print(f"  {figure.what}: {figure.outcome().replace('**', '')}.{target}")
            figures.append(figure)
            if save:
                results.save(name, figures=figures)
    except Unavailable as reason:
        print(f"  Skipped: {reason}")
        sys.exit(Outcome.SKIPPED)
    sys.exit(Outcome.MISSED if any(figure.met is False for figure in figures) else Outcome.MET)

"""Runs benchmarks on SQLite, or on the PostgreSQL and Redis of DATABASE_URL and REDIS_URL."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import machine, running
from benchmarks.figures import Options
from benchmarks.rig.kept import discard


def arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add, names = parser.add_argument, running.names()
    add("names", nargs="*", metavar="NAME", help=f"all, or some of: {', '.join(names)}")
    add("--keep", type=path, metavar="FOLDER", help="make large data once, and keep it here")
    add("--locomo", type=path, metavar="FILE", help="conversations in the form of locomo10.json")
    add("--mem0", type=path, metavar="PYTHON", help="the Python of mem0's environment")
    add("--agentsview", type=path, metavar="PROGRAM", help="an installed agentsview")
    add("--unsaved", action="store_true", help="only print the figures")
    add("--brief", action="store_true", help="do a fraction of the work, and only print")
    given = parser.parse_args()
    if unknown := set(given.names) - set(names):
        parser.error(f"There is no {', '.join(sorted(unknown))}. Choose from {', '.join(names)}.")
    given.names = given.names or names
    return given


def path(text: str) -> Path:
    return Path(text).absolute()  # not resolved: an environment's Python is a link


def main() -> int:
    given = arguments()
    print(machine.description(), flush=True)
    with TemporaryDirectory() as temporary:
        options = Options(
            keep=given.keep or Path(temporary),
            brief=given.brief,
            locomo=given.locomo,
            mem0=given.mem0,
            agentsview=given.agentsview,
        )
        save = not (given.unsaved or given.brief)
        outcomes = {name: running.run(name, options=options, save=save) for name in given.names}
        discard(Path(temporary))
    print()
    for outcome in running.Outcome:
        if some := [name for name in outcomes if outcomes[name] is outcome]:
            print(f"{outcome.name.capitalize()}: {', '.join(some)}")
    return int(bool({running.Outcome.MISSED, running.Outcome.FAILED} & set(outcomes.values())))


if __name__ == "__main__":
    sys.exit(main())

"""Keeps each benchmark's latest figures in results.json, and draws the manual's table from them."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.command import machine
from benchmarks.figures import Figure

SAVED = Path(__file__).parents[1] / "results.json"
MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"
BETWEEN_MARKS = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)

Results = dict[str, dict[str, Any]]  # by benchmark, then by database


def save(name: str, *, figures: list[Figure]) -> None:
    results: Results = json.loads(SAVED.read_text()) if SAVED.exists() else {}
    results.setdefault(name, {})[machine.database()] = {
        "machine": machine.description(),
        "figures": [asdict(figure) for figure in figures],
    }
    SAVED.write_text(json.dumps(results, indent=1, sort_keys=True) + "\n")
    MANUAL.write_text(BETWEEN_MARKS.sub(lambda _: table(results), MANUAL.read_text()))


def table(results: Results) -> str:
    heads = ["Benchmark", "Measures", "Target", *machine.DATABASES]
    rows = [heads, ["---"] * len(heads)]
    for name in sorted(results):
        rows += _rows(name, runs=results[name])
    machines = {run["machine"] for runs in results.values() for run in runs.values()}
    lines = [f"| {' | '.join(row)} |" for row in rows]
    lines += ["", "Measured on:", "", *(f"- {each}" for each in sorted(machines, reverse=True))]
    return "\n".join(lines) + "\n"


def _rows(name: str, *, runs: dict[str, Any]) -> Iterator[list[str]]:
    columns = [
        {saved["what"]: Figure(**saved) for saved in runs.get(database, {}).get("figures", ())}
        for database in machine.DATABASES
    ]
    targets = {what: figure.target for column in columns for what, figure in column.items()}
    for number, (what, target) in enumerate(targets.items()):
        outcomes = (column[what].outcome() if what in column else "Not run" for column in columns)
        yield ["" if number else f"`{name}`", what, target, *outcomes]

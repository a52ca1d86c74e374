"""The order of nodes, which their needs decide."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from agents.workflows.files.errors import BadFile


def upstream_of(
    needs: Mapping[str, Sequence[str]], *, lines: Mapping[str, int]
) -> dict[str, set[str]]:
    """All that each node waits for. Keys keep the file's order, as far as their needs allow."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        cause = f"These nodes form a cycle, so none can start: {' needs '.join(cycle)}."
        raise BadFile(cause, line=lines[cycle[0]]) from None
    upstream: dict[str, set[str]] = {}

    def visit(node: str) -> set[str]:
        if node not in upstream:
            upstream[node] = set(needs[node]).union(*map(visit, needs[node]))
        return upstream[node]

    for node in needs:
        visit(node)
    return upstream

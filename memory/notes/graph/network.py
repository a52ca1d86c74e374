"""Nodes, and the links between them, which have no direction."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Literal, NamedTuple

Kind = Literal["note", "task", "project", "client", "agent"]


class Node(NamedTuple):
    kind: Kind
    name: str
    detail: str  # a note's folder, a task's title, an agent's role
    address: str  # empty for a note, whose address follows from its path


class Network:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._numbers: dict[tuple[Kind, Hashable], int] = {}
        self._later: dict[int, set[int]] = defaultdict(set)

    def add(self, key: Hashable, node: Node) -> int:
        """The first node of a kind and a key stays."""
        number = self._numbers.setdefault((node.kind, key), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def find(self, kind: Kind, key: Hashable) -> int | None:
        return self._numbers.get((kind, key))

    def link(self, one: int | None, other: int | None) -> None:
        if one is not None and other is not None and one != other:
            self._later[min(one, other)].add(max(one, other))

    @property
    def links(self) -> list[tuple[int, int]]:
        return sorted((one, other) for one, others in self._later.items() for other in others)

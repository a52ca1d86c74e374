"""When two sources are independent, for a memory and for a change to a note alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from uuid import UUID


@dataclass(frozen=True, kw_only=True)
class Witness:
    """Who said it, and in the course of which work."""

    user_id: int | None
    project_id: int | None
    session_id: UUID | None  # None unless a run said it
    pull_request_id: int | None
    workflow: str


def is_corroborated(witnesses: Sequence[Witness], *, for_workspace: bool) -> bool:
    return any(
        _are_independent(one, other, for_workspace=for_workspace)
        for one, other in combinations(witnesses, 2)
    )


def _are_independent(one: Witness, other: Witness, *, for_workspace: bool) -> bool:
    if for_workspace and len({one.project_id, other.project_id} - {None}) < 2:
        return False
    if one.workflow and (one.workflow, one.project_id) == (other.workflow, other.project_id):
        return False  # a re-run, whoever started it
    if one.user_id != other.user_id:
        return True
    if not (one.session_id and other.session_id) or one.session_id == other.session_id:
        return False
    return one.pull_request_id is None or one.pull_request_id != other.pull_request_id

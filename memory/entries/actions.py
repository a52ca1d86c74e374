"""Keeps the words of a transcript's entry, as a person chose and edited them."""

from django.db import transaction

from memory.actions.remember import Remembered, remember
from memory.actions.sources import Citation
from memory.models import Origin, Status
from memory.review.verdicts import review
from sessions.models import Entry, Session
from workspaces.access import one, require_project_writer, require_workspace_role
from workspaces.actor import Actor
from workspaces.roles import WorkspaceRole


def get_entry(actor: Actor, session: Session, seq: int) -> Entry:
    return one(session.entries_for(actor), seq=seq)


@transaction.atomic
def remember_entry(
    *,
    actor: Actor,
    entry: Entry,
    text: str,
    kind: str,
    scope: str = "project",
    keep: bool = False,
) -> Remembered:
    """A candidate, since an agent may have written it. A reviewer can keep it in the same step."""
    session, project = entry.session, entry.session.project
    require_project_writer(actor, project)
    if keep:
        require_workspace_role(actor, project.workspace, WorkspaceRole.MEMBER)
    added = remember(
        actor=actor,
        workspace=project.workspace,
        project=project if scope == "project" else None,
        text=text,
        kind=kind,
        cited=Citation(origin=Origin.ENTRY, session=session, seq=entry.seq, evidence=entry.text),
    )
    memory = added.memory
    is_settled = memory.decision_id or memory.status == Status.RESTRICTED
    if keep and added.is_visible and not is_settled:
        review(actor=actor, memory=memory, verdict="keep")
    return added

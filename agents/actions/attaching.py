"""Starts a run that is already going on a person's machine, and is seen through hooks."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from agents.actions.starting import begin_run, earlier_start
from agents.machines.actions import check_in
from agents.models import Origin, Run
from sessions.actions import needs_you
from sessions.actions.recording import session_keyed
from sessions.models import RunKind
from workspaces.actor import Actor
from workspaces.locks import lock
from workspaces.models import Project


@transaction.atomic
def attach_run(
    *,
    actor: Actor,
    project: Project,
    harness: str,
    session_key: str,
    machine: Mapping[str, Any],
    idempotency_key: str,
    model: str = "",
    started_at: datetime | None = None,
) -> tuple[Run, bool]:
    """Its briefing starts empty, and grows as its hook asks for parts that it can really give."""
    lock(project)
    place = check_in(actor=actor, project=project, **machine)
    if earlier := earlier_start(actor, project, idempotency_key):
        return earlier, False
    session, _ = session_keyed(actor=actor, project=project, key=session_key)
    session.harness = harness
    started_at = min(started_at or timezone.now(), timezone.now())
    session.started_at = min(session.started_at, started_at)
    run = begin_run(
        actor,
        session,
        briefing=session.briefings.create(),
        idempotency_key=idempotency_key,
        kind=RunKind.IMPLEMENT,
        origin=Origin.ATTACHED,
        harness=harness,
        machine=place,
        model=model,
        started_at=started_at,
    )
    # Its person started it at their keyboard, whatever token the connector holds.
    needs_you.lower_flag(actor=Actor(actor.user), session=session)
    return run, True

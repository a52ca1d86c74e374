"""What every write of a decision obeys. Callers hold the workspace's lock."""

from typing import Any

from django.conf import settings

from memory.models import Decision
from workspaces import journal
from workspaces.actor import Actor
from workspaces.errors import Invalid, NotFound
from workspaces.locks import lock
from workspaces.text.lines import single_spaced
from workspaces.validation import checked_text, refuse_secrets

OPTIONAL = ("context", "rationale")


def checked_words(**words: str) -> dict[str, str]:
    """Any of title, context, decision and rationale, as they are stored."""
    return {name: _checked(name, text) for name, text in words.items()}


def lock_and_reload(decision: Decision) -> None:
    lock(decision.project.workspace)
    try:
        decision.refresh_from_db()
    except Decision.DoesNotExist:
        raise NotFound("This decision has just been deleted.") from None


def record(actor: Actor, action: str, decision: Decision, **details: Any) -> None:
    journal.record(
        actor,
        f"decision.{action}",
        decision,
        workspace_id=decision.project.workspace_id,
        number=decision.number,
        **details,
    )


def _checked(name: str, text: str) -> str:
    if name in OPTIONAL and not text.strip():
        return ""
    limits = settings.LIMITS
    own_limits = {"title": limits.title_chars, "decision": limits.decision_chars}
    try:
        text = checked_text(
            single_spaced(text) if name == "title" else text,
            what=name,
            limit=own_limits.get(name, limits.decision_background_chars),
        )
        refuse_secrets(text, field=name)
    except Invalid as refusal:
        place = f"The {name} cannot be stored. " if refusal.code == "secret" else ""
        raise Invalid(place + refusal.message, code=refusal.code, field=name) from None
    return text

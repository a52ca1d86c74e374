from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from workspaces import journal
from workspaces.access import require_person, require_user
from workspaces.actor import Actor
from workspaces.credentials import TOKEN_PREFIX, digest, new_secret
from workspaces.errors import Forbidden
from workspaces.models import Agent, Project, Token, TokenKind, User, Workspace
from workspaces.validation import save_valid


@transaction.atomic
def create_token(
    *, actor: Actor, user: User, name: str, kind: str, expires_at: datetime | None = None
) -> tuple[Token, str]:
    """Return the token and its secret, which is stored nowhere."""
    _require_owner(actor, user)
    token = Token(user=user, name=name, kind=kind, expires_at=expires_at)
    secret = _give_secret(token)
    save_valid(token)
    journal.record(actor, "token.created", token, workspace_id=None, kind=kind, user=user.pk)
    return token, secret


@transaction.atomic
def revoke_token(*, actor: Actor, token: Token) -> None:
    """Revoke a token, and the run tokens that it obtained."""
    if token != actor.token:  # any token may give itself up
        _require_owner(actor, token.user)
    family = Token.objects.filter(Q(pk=token.pk) | Q(parent=token), revoked_at=None)
    if family.update(revoked_at=timezone.now()):
        journal.record(actor, "token.revoked", token, workspace_id=None)


def end_tokens(*, user: User, workspace: Workspace) -> None:
    """Part of removing someone. One workspace's admin must not cut them off from another."""
    tokens = user.tokens.filter(revoked_at=None)
    has_another = Workspace.objects.joined_by(Actor(user)).exists()
    spent = tokens.filter(project__in=workspace.projects.all()) if has_another else tokens
    spent.update(revoked_at=timezone.now())
    for token in tokens.filter(project=None).select_for_update():
        token.ended_in = sorted({*token.ended_in, workspace.pk})
        token.save(update_fields=["ended_in"])


def issue_run_token(
    *,
    actor: Actor,
    project: Project,
    agent: Agent | None,
    run_id: UUID,
    session_id: UUID,
    run_ended: bool,
    in_sandbox: bool = False,
) -> str:
    """Part of starting a run. The new token lives no longer than the one that asked for it."""
    token = Token(
        user=require_user(actor),
        kind=TokenKind.RUN,
        parent=actor.token,
        expires_at=actor.token.expires_at if actor.token else None,
        project=project,
        agent=agent,
        run_id=run_id,
        session_id=session_id,
        run_ended=run_ended,
        in_sandbox=in_sandbox,
    )
    secret = _give_secret(token)
    token.save(force_insert=True)
    return secret


def set_run_ended(*, run_id: UUID, ended: bool) -> None:
    """Once its run has ended, a run token can only report."""
    Token.objects.filter(run_id=run_id).update(run_ended=ended)


def _give_secret(token: Token) -> str:
    secret = TOKEN_PREFIX + new_secret()
    token.digest, token.ending = digest(secret), secret[-4:]
    return secret


def _require_owner(actor: Actor, user: User) -> None:
    require_person(actor)
    if not actor.is_system and actor.user != user:
        raise Forbidden("Only its owner can make or revoke a token.")

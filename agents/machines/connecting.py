"""Signs a machine in: by a code that its person approves in the browser, or by a pasted token."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from agents.models import DeviceRequest
from workspaces import journal
from workspaces.access import require_person, require_user
from workspaces.actions.enrolling import checked_request, match_or_create_project
from workspaces.actions.tokens import create_token
from workspaces.actor import Actor
from workspaces.credentials import digest, new_secret
from workspaces.errors import Conflict, Forbidden, NotFound
from workspaces.models import Project, TokenKind, User, Workspace

CODE_LIFETIME = timedelta(minutes=15)
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
MOST_WAITING = 1_000  # anyone may ask for a code, so their number is bounded
EXPIRED = "This code was used, or has expired. Run `watchkeep connect` again."


@dataclass(frozen=True)
class Connection:
    user: User
    project: Project
    token: str | None  # a new agent token's secret


@transaction.atomic
def request_code(
    *, machine_name: str, remote: str = "", project: str = ""
) -> tuple[DeviceRequest, str]:
    """Return the request, and the secret with which its machine collects the answer."""
    checked_request(remote=remote, name=project)
    DeviceRequest.objects.filter(expires_at__lte=timezone.now()).delete()
    if DeviceRequest.objects.count() >= MOST_WAITING:
        raise Conflict("Too many codes are waiting. Connect with --token instead.", code="full")
    letters, secret = "".join(secrets.choice(CODE_LETTERS) for _ in range(8)), new_secret()
    request = DeviceRequest.objects.create(
        digest=digest(secret),
        user_code=f"{letters[:4]}-{letters[4:]}",
        machine_name=machine_name,
        remote=remote,
        project_name=project,
        expires_at=timezone.now() + CODE_LIFETIME,
    )
    return request, secret


def find_request(user_code: str) -> DeviceRequest:
    request = (
        DeviceRequest.objects.unexpired().filter(user_code=user_code.upper(), user=None).first()
    )
    if request is None:
        raise NotFound(EXPIRED, code="code_expired")
    return request


@transaction.atomic
def approve(*, actor: Actor, request: DeviceRequest, workspace: Workspace | None = None) -> Project:
    project = match_or_create_project(
        actor=actor, remote=request.remote, name=request.project_name, workspace=workspace
    )
    _answer(actor, request, project=project)
    journal.record(actor, "machine.approved", project, workspace_id=project.workspace_id)
    return project


def deny(*, actor: Actor, request: DeviceRequest) -> None:
    _answer(actor, request, project=None)


@transaction.atomic
def collect(*, device_code: str) -> Connection | None:
    """None while nobody has answered. The token is made now, so that its secret is never stored."""
    requests = DeviceRequest.objects.unexpired().filter(digest=digest(device_code))
    request = requests.first()
    if request is None:
        raise NotFound(EXPIRED, code="code_expired")
    if request.user is None:
        return None
    if request.project is None:
        raise Forbidden("The code was denied in the browser.", code="denied")
    if not requests.delete()[0]:  # another poll was faster
        raise NotFound(EXPIRED, code="code_expired")
    return Connection(
        request.user, request.project, _agent_token(request.user, request.machine_name)
    )


@transaction.atomic
def connect(*, actor: Actor, machine_name: str, remote: str = "", project: str = "") -> Connection:
    """A connector holds an agent token, so a personal one is traded for that."""
    if actor.run_id:
        raise Forbidden("A run's token cannot connect a machine.")
    user = require_user(actor)
    found = match_or_create_project(actor=actor, remote=remote, name=project)
    if actor.is_agent:
        return Connection(user, found, None)
    # Or else a token that expires could be traded for one that never does.
    expires_at = actor.token.expires_at if actor.token else None
    return Connection(user, found, _agent_token(user, machine_name, expires_at=expires_at))


def _answer(actor: Actor, request: DeviceRequest, *, project: Project | None) -> None:
    require_person(actor)
    unanswered = DeviceRequest.objects.filter(pk=request.pk, user=None)
    if not unanswered.update(user=require_user(actor), project=project):
        raise NotFound(EXPIRED, code="code_expired")


def _agent_token(user: User, machine_name: str, *, expires_at: datetime | None = None) -> str:
    name = f"Connector on {machine_name}"[:100]
    _, secret = create_token(
        actor=Actor(user), user=user, name=name, kind=TokenKind.AGENT, expires_at=expires_at
    )
    return secret

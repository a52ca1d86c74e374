"""Whom the console lets in. It asks for roles, and never for `is_staff` or model permissions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from django.db.models import QuerySet
from django.http import HttpRequest

from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Forbidden
from workspaces.models import Project, Workspace
from workspaces.web.request import Request


@dataclass(frozen=True)
class Audience:
    needs: str
    includes: Callable[[Actor], bool]

    def require(self, actor: Actor) -> None:
        if not self.includes(actor):
            raise Forbidden(f"This needs {self.needs}.")


ADMINS = Audience("the admin role in a workspace", lambda actor: bool(actor.admin_of))
OPERATORS = Audience("the server's operator", lambda actor: actor.is_operator)
EITHER = Audience(
    f"{ADMINS.needs}, or {OPERATORS.needs}",
    lambda actor: ADMINS.includes(actor) or OPERATORS.includes(actor),
)


def actor_of(request: HttpRequest) -> Actor:
    """The admin's hooks are declared to take a plain request."""
    return cast("Request", request).actor


def as_operator(request: HttpRequest) -> Actor:
    """The server's rights under the operator's name. For plans, prices and site users only."""
    actor = actor_of(request)
    OPERATORS.require(actor)
    return replace(SYSTEM, user=actor.user)


def own_workspaces(request: HttpRequest) -> QuerySet[Workspace]:
    return Workspace.objects.administered_by(actor_of(request))


def own_projects(request: HttpRequest) -> QuerySet[Project]:
    projects = Project.objects.filter(workspace__in=own_workspaces(request))
    return projects.select_related("workspace").order_by("workspace__slug", "slug")

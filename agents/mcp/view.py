"""/mcp: tokens, limits and refusals as in the API, and then the protocol."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import InternalError, OperationalError
from django.http import HttpResponse
from django.utils import timezone
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from agents.access import get_run
from agents.mcp.calls import call_digest
from agents.mcp.tools import tools_for
from agents.mcp.tools.shape import Caller, Tool
from agents.models import Run, SeenCall
from workspaces.access import get_project
from workspaces.actor import Actor
from workspaces.api.endpoint import Endpoint
from workspaces.api.errors import problems_in
from workspaces.environment import masked_body
from workspaces.errors import Invalid, Unavailable
from workspaces.models import Project

SEEN_CALLS_LAST = timedelta(hours=1)  # a call may wait for its person's permission

logger = logging.getLogger(__name__)


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, *args: Any, **kwargs: Any) -> tuple[JSONRenderer, str]:
        return JSONRenderer(), "application/json"


class Mcp(Endpoint):
    permission_classes = [IsAuthenticated]
    content_negotiation_class = AlwaysJSON
    schema = None

    def post(self, request: Request) -> HttpResponse:
        request._request.body  # noqa: B018  (now: a client that hangs up closes the stream)
        from agents.mcp import protocol  # the SDK takes over a second to import

        project = self._project()
        # Whatever comes this way is an agent's, even with a personal token.
        agent = replace(self.actor, agent_in=project)
        tools = tools_for(_managed_kind(agent))
        call = partial(_call, agent, project, tools)
        return protocol.answer(request._request, tools=tools, call=call)

    def _project(self) -> Project:
        name = self.request.query_params.get("project") or str(self.actor.confined_to or "")
        workspace, _, slug = name.partition("/")
        if not slug:
            raise Invalid("Name the project in the address: /mcp?project=WORKSPACE/PROJECT.")
        return get_project(self.actor, workspace, slug)


def _managed_kind(actor: Actor) -> str | None:
    in_sandbox = actor.token is not None and actor.token.in_sandbox
    return get_run(actor, actor.run_id).kind if in_sandbox and actor.run_id else None


def _call(
    actor: Actor, project: Project, tools: Mapping[str, Tool], name: str, arguments: dict[str, Any]
) -> str:
    checked = tools[name].arguments(data=masked_body(arguments, token=actor.token))
    if not checked.is_valid():
        raise Invalid(problems_in(checked.errors))
    try:
        run = _run_of(actor, project, digest=call_digest(name, arguments))
        return tools[name].act(Caller(actor, project, run), **checked.validated_data)
    except (OperationalError, InternalError) as error:
        logger.error("The database failed: %s", error)
        raise Unavailable from error


def _run_of(actor: Actor, project: Project, *, digest: str) -> Run | None:
    """The token's run, or the attached run whose hook has just seen this same call."""
    if actor.run_id:
        return get_run(actor, actor.run_id)
    seen = SeenCall.objects.filter(
        digest=digest,
        at__gt=timezone.now() - SEEN_CALLS_LAST,
        run__project=project,
        run__user=actor.user,
        run__ended_at=None,
    ).last()
    if seen is None:
        return None
    seen.delete()
    return get_run(actor, seen.run_id)

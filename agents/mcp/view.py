"""/mcp: tokens, limits and refusals as in the API, and then the protocol."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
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
from workspaces.api.endpoint import Endpoint
from workspaces.api.errors import problems_in
from workspaces.api.parsers import refuse_too_many_values
from workspaces.environment import masked_body
from workspaces.errors import Forbidden, Invalid, Unavailable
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
        self._refuse_other_origins()
        refuse_too_many_values(request._request.body)  # now, as hanging up closes the stream
        from agents.mcp import protocol  # the SDK takes over a second to import

        project = self._project()
        # Whatever comes this way is an agent's, even with a personal token.
        agent = replace(self.actor, agent_in=project)
        run = get_run(agent, agent.run_id) if agent.run_id else None
        tools = tools_for(project, run=run, in_sandbox=bool(agent.token and agent.token.in_sandbox))
        call = partial(_call, Caller(agent, project, run), tools)
        return protocol.answer(request._request, tools=tools, call=call)

    def _refuse_other_origins(self) -> None:
        """MCP requires this of every server, though a web page would also need a token."""
        own = settings.PUBLIC_URL, f"{self.request.scheme}://{self.request.get_host()}"
        if (origin := self.request.headers.get("Origin")) and origin not in own:
            raise Forbidden("MCP takes no request whose Origin is another site.")

    def _project(self) -> Project:
        name = self.request.query_params.get("project") or str(self.actor.confined_to or "")
        workspace, _, slug = name.partition("/")
        if not slug:
            raise Invalid("Name the project in the address: /mcp?project=WORKSPACE/PROJECT.")
        return get_project(self.actor, workspace, slug)


def _call(caller: Caller, tools: Mapping[str, Tool], name: str, arguments: dict[str, Any]) -> str:
    checked = tools[name].arguments(data=masked_body(arguments, token=caller.actor.token))
    if not checked.is_valid():
        raise Invalid(problems_in(checked.errors))
    try:
        run = caller.run or _seen_by(caller, digest=call_digest(name, arguments))
        return tools[name].act(replace(caller, run=run), **checked.validated_data)
    except (OperationalError, InternalError) as error:
        logger.error("The database failed: %s", error)
        raise Unavailable from error


def _seen_by(caller: Caller, *, digest: str) -> Run | None:
    """The attached run whose hook has just seen this same call."""
    seen = SeenCall.objects.filter(
        digest=digest,
        at__gt=timezone.now() - SEEN_CALLS_LAST,
        run__project=caller.project,
        run__user=caller.actor.user,
        run__ended_at=None,
    ).last()
    if seen is None:
        return None
    seen.delete()
    return get_run(caller.actor, seen.run_id)

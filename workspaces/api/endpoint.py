from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.http import QueryDict
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from workspaces.actor import Actor
from workspaces.environment import masked_body
from workspaces.errors import Forbidden
from workspaces.models import Token


class Endpoint(GenericAPIView[Any]):
    """A thin caller of actions: it knows the actor, reads a body and answers with a list."""

    open_to_ended_runs = False

    @cached_property
    def actor(self) -> Actor:
        token = self.request.auth
        return Actor(token.user, token) if isinstance(token, Token) else Actor()

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.actor.token and self.actor.token.run_ended and not self.open_to_ended_runs:
            raise Forbidden("This token's run has ended, so it can only report.", code="run_ended")

    def read(
        self, shape: type[BaseSerializer[Any]], query: QueryDict | None = None
    ) -> dict[str, Any]:
        """The request's body, or the given query, checked against `shape`."""
        data = self.request.data if query is None else {k: v for k, v in query.items() if v}
        serializer = shape(data=masked_body(data, token=self.actor.token))
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def listing(self, rows: Any, show: Callable[[list[Any]], Any]) -> Response:
        return self.get_paginated_response(show(self.paginate_queryset(rows) or []))

"""What drf-spectacular cannot work out alone: the refusals, our tokens and a form's query."""

from datetime import date
from typing import Any

from django import forms
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

REFUSALS = {
    400: "The input is wrong.",
    401: "The token is missing or no longer good.",
    403: "Not allowed. The message names what is needed.",
    404: "Missing, or hidden from the caller.",
    406: "`Accept` rules out JSON.",
    413: "The body is too large.",
    429: "Too many requests.",
    503: "Overloaded, stopping, or without its database. Nothing was stored.",
}
REFUSED_WRITES = {409: "The present state does not allow it."}
REFUSED_BODIES = {415: "The body is of another type."}
QUERY_TYPES = [(forms.IntegerField, int), (forms.DateField, date)]
RETRY_AFTER = {
    "Retry-After": {
        "description": "Seconds to wait before trying again.",
        "required": True,
        "schema": {"type": "integer", "minimum": 1},
    }
}


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer[Any]):
    error = ProblemSerializer()


GONE = {410: OpenApiResponse(ErrorSerializer, "The session was deleted forever.")}


def parameters_of(form: type[forms.Form], *, without: str = "") -> list[OpenApiParameter]:
    """For an endpoint that reads its query with the same form as a page."""
    return [
        OpenApiParameter(
            name,
            next(
                (kind for field_class, kind in QUERY_TYPES if isinstance(field, field_class)), str
            ),
            description=str(field.help_text),
            enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
        )
        for name, field in form.base_fields.items()
        if name != without
    ]


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            refusals = REFUSALS | (REFUSED_WRITES if self.method != "GET" else {})
            refusals |= REFUSED_BODIES if "requestBody" in operation else {}
            for status, meaning in sorted(refusals.items()):
                operation["responses"][str(status)] = self._refusal(status, meaning=meaning)
        return operation

    def _refusal(self, status: int, *, meaning: str) -> dict[str, Any]:
        error = self.resolve_serializer(ErrorSerializer, "response").ref
        answer = {"description": meaning, "content": {"application/json": {"schema": error}}}
        return answer | {"headers": RETRY_AFTER} if status in (429, 503) else answer


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "workspaces.api.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}

"""Gives every failure of the API one shape: {"error": {"code", "message"}}."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from workspaces.errors import Refusal

MOST_PROBLEMS_NAMED = 5
RENAMED_CODES = {
    "authentication_failed": "unauthorized",
    "not_authenticated": "unauthorized",
    "throttled": "rate_limited",
}


def answers_in_json(path: str) -> bool:
    return path.startswith("/api/") or path == "/mcp"


def error_body(*, code: str, message: str) -> dict[str, dict[str, str]]:
    return {"error": {"code": code, "message": message}}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(error_body(code=error.code, message=error.message), status=error.status)
    if not isinstance(error, exceptions.APIException):
        return None
    response = exception_handler(error, context)  # for its status and headers
    if response is not None:
        code = RENAMED_CODES.get(error.default_code, error.default_code)
        response.data = error_body(code=code, message=_message(error))
    return response


def _message(error: exceptions.APIException) -> str:
    if isinstance(error, exceptions.NotAuthenticated):
        return "This needs a token. Send it as 'Authorization: Bearer wk_…'."
    if isinstance(error, exceptions.UnsupportedMediaType):
        return "Send the body as JSON, with 'Content-Type: application/json'."
    return problems_in(error.detail)


def problems_in(detail: Any) -> str:
    return " ".join(islice(_problems(detail, place=""), MOST_PROBLEMS_NAMED))


def _problems(detail: Any, *, place: str) -> Iterator[str]:
    """Flatten DRF's nested errors into sentences such as "entries[2].kind: …"."""
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            step = f"[{key}]" if isinstance(key, int) else f".{key}"
            yield from _problems(inner, place=place if key == "non_field_errors" else place + step)
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(
                inner, place=place if isinstance(inner, str) else f"{place}[{index}]"
            )
    else:
        yield f"{place.removeprefix('.')}: {detail}" if place else str(detail)

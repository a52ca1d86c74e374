import json
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from django.conf import settings
from rest_framework.parsers import BaseParser

from workspaces.errors import Invalid, TooLarge
from workspaces.text.json_size import has_more_values


class JSONObjectParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        limit = settings.LIMITS.request_bytes
        content = stream.read(limit + 1)
        if len(content) > limit:
            raise TooLarge(limit=limit)
        refuse_too_many_values(content)
        try:
            body = json.loads(content, parse_constant=_refuse_constant)
        except RecursionError:
            raise Invalid("The JSON body is nested too deeply.", code="bad_json") from None
        except ValueError as error:
            raise Invalid(f"The body is not valid JSON: {error}.", code="bad_json") from error
        if not isinstance(body, dict):
            raise Invalid("The body must be a JSON object.", code="bad_json")
        return body


def refuse_too_many_values(content: bytes) -> None:
    most = settings.LIMITS.json_values
    if len(content) > most:
        text = content.decode(json.detect_encoding(content), "replace")
        if has_more_values(text, than=most):
            raise Invalid(f"The JSON has too many values. The limit is {most:,}.", code="too_many")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")

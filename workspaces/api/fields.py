"""Serializer fields that refuse a wrong type, where DRF's own would convert it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.conf import settings
from rest_framework import serializers

from workspaces.api.errors import MOST_PROBLEMS_NAMED

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Body(serializers.Serializer[Any]):
    """A request's JSON object. An optional field that is null counts as left out."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


class Item(Body):
    """An object that comes by the hundred. Its fields have no defaults and no `validate_*`.

    Each field that is given runs its own checks, without DRF's bookkeeping around it. An item
    that fails goes the long way, which words the errors.
    """

    @classmethod
    @cache
    def _required(cls) -> set[str]:
        return {name for name, field in cls._declared_fields.items() if field.required}

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, dict):
            fields = self._declared_fields
            with suppress(serializers.ValidationError):
                checked = {
                    name: fields[name].run_validation(value)
                    for name, value in data.items()
                    if name in fields and value is not None
                }
                if self._required() <= checked.keys():
                    return self.validate(checked)
        return super().run_validation(data)


class Text(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # One search below does the work of DRF's two character validators, many times faster.
        self.validators = [
            v for v in self.validators if not type(v).__name__.startswith("Prohibit")
        ]

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data is not serializers.empty and not isinstance(data, str):
            raise serializers.ValidationError("Must be a string.")
        if isinstance(data, str) and not _is_plain(data) and (found := UNSTORABLE.search(data)):
            what = "a NUL (null) character" if found[0] == "\x00" else "half a surrogate pair"
            raise serializers.ValidationError(f"Holds {what} at character {found.start() + 1}.")
        return super().run_validation(data)


def _is_plain(text: str) -> bool:
    return text.isascii() and "\x00" not in text


class Name(Text):
    """A key or a name: short, and one line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=settings.LIMITS.key_chars, **options)
        self._usual = re.compile(f"[!-~]{{1,{self.max_length}}}")

    def run_validation(self, data: Any = serializers.empty) -> Any:
        is_usual = isinstance(data, str) and self._usual.fullmatch(data)
        return data if is_usual else super().run_validation(data)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("Must be true or false.")
        return data


class Count(serializers.IntegerField):
    def __init__(self, *, min_value: int = 0, max_value: int = 10**12, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)
        self._allowed = range(min_value, max_value + 1)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return data if type(data) is int and data in self._allowed else super().run_validation(data)

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, bool | str):
            raise serializers.ValidationError("Must be a whole number.")
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(f"Must be one of: {', '.join(self.choices)}.")
        return data


class Moment(serializers.DateTimeField):
    """ISO 8601. A time without an offset is UTC."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = _in_utc(value) or super().to_internal_value(value)
        if not 1970 <= moment.year < 3000:
            raise serializers.ValidationError("Must be a time between the years 1970 and 2999.")
        return moment


def _in_utc(value: Any) -> datetime | None:
    """The usual time, which has no need of DRF's work with zones."""
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(value)
        return moment if moment.tzinfo is UTC else None
    return None


class Items(serializers.ListField):
    """A list whose length is checked before its items are."""

    def __init__(self, *, max_length: int = settings.LIMITS.list_items, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_internal_value(self, data: Any) -> list[Any]:
        if self.max_length and isinstance(data, list) and len(data) > self.max_length:
            raise serializers.ValidationError(
                f"Has {len(data):,} items. The limit is {self.max_length:,} in one call."
            )
        return super().to_internal_value(data)

    def run_child_validation(self, data: Any) -> list[Any]:
        """It stops at as many wrong items as a refusal names."""
        checked, problems = [], {}
        for place, item in enumerate(data):
            try:
                checked.append(self.child.run_validation(item))
            except serializers.ValidationError as error:
                problems[place] = error.detail
                if len(problems) == MOST_PROBLEMS_NAMED:
                    break
        if problems:
            raise serializers.ValidationError(problems)
        return checked


class Table(serializers.DictField):
    """An object whose keys are names that the caller chooses."""

    def __init__(self, *, most: int, **options: Any) -> None:
        super().__init__(**options)
        self.most = most

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, dict):
            if len(data) > self.most:
                raise serializers.ValidationError(f"Has too many keys. The limit is {self.most}.")
            for key in data:
                Name().run_validation(key)
        return super().to_internal_value(data)


class PageURL(serializers.URLField):
    """Where people can see the row."""

    def __init__(self) -> None:
        super().__init__(source="get_absolute_url", read_only=True)

    def to_representation(self, value: str) -> str:
        return f"{settings.PUBLIC_URL}{value}"

"""Secrets that the server must read back, such as a provider's key. A token is hashed instead."""

import base64
from dataclasses import dataclass, field
from typing import Any, Self

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

from workspaces.errors import Conflict

_PREFIX = "fernet:"


class Unreadable(Conflict):
    code = "secret_unreadable"

    def __init__(self) -> None:
        super().__init__(
            "The stored secret cannot be decrypted, because the server's secret_key is not the "
            "one that it was saved with. Enter it again, or have the operator restore that file."
        )


@dataclass(frozen=True)
class Secret:
    """Stays encrypted until it is revealed, so no page or log can show it by accident, and a row
    whose key is lost can still be listed, replaced and deleted."""

    sealed: str = field(repr=False)

    @classmethod
    def of(cls, value: str | bytes) -> Self:
        data = value.encode() if isinstance(value, str) else value
        return cls(_PREFIX + _cipher().encrypt(data).decode())

    @property
    def is_readable(self) -> bool:
        try:
            self.reveal_bytes()
        except Unreadable:
            return False
        return True

    def reveal(self) -> str:
        return self.reveal_bytes().decode()

    def reveal_bytes(self) -> bytes:
        try:
            return _cipher().decrypt(self.sealed.removeprefix(_PREFIX).encode())
        except InvalidToken:
            raise Unreadable from None

    def __str__(self) -> str:
        return "(encrypted)"


class EncryptedField(models.Field):
    """Holds a `Secret`. It is in no model form, and cannot be searched."""

    _pyi_private_set_type: Secret
    _pyi_private_get_type: Secret

    def __init__(self, *args: Any, **options: Any) -> None:
        options["editable"] = False
        super().__init__(*args, **options)

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Secret | None:
        return None if value is None else Secret(value)

    def to_python(self, value: Any) -> Secret | None:
        if value is None or isinstance(value, Secret):
            return value
        if isinstance(value, str) and value.startswith(_PREFIX):  # from loaddata
            return Secret(value)
        raise TypeError(f"{self} takes Secret.of(text), never the text itself.")

    def get_prep_value(self, value: Any) -> str | None:
        secret = self.to_python(value)
        return secret.sealed if secret else None

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj)) or ""


def _cipher() -> Fernet:
    key = salted_hmac("watchkeep.encryption", "", settings.SECRET_KEY, algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(key.digest()))

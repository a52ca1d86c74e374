"""Django's sessions, stored under a hash of their cookie, so that a backup signs nobody in.

Nothing here is asynchronous, and Django's `a…` methods would find no row.
"""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from workspaces.credentials import digest


def row_key(cookie: str) -> str:
    return digest(cookie)[:40]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Any:
        current = self.model.objects.filter(expire_date__gt=timezone.now())
        row = current.filter(pk=row_key(self.session_key or "")).first()
        if row is None:
            self._session_key = None
        return row

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = row_key(row.session_key)
        return row

    def exists(self, session_key: str) -> bool:
        return super().exists(row_key(session_key))

    def delete(self, session_key: str | None = None) -> None:
        if cookie := session_key or self.session_key:
            super().delete(row_key(cookie))

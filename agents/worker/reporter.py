"""Reports a run through the API, from a thread of its own, so that open pages hear of it."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Any, Self

from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection

from agents.actions.reporting import report
from agents.api.serializers import ReportSerializer
from agents.connector.client import Client, ServerError
from agents.managed.claiming import Claim
from agents.worker.endings import Failed, Interrupted
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Refusal
from workspaces.models import Token

HEARTBEAT_SECONDS = 20
PAUSE_SECONDS = 0.05  # between reports, which keeps a chatty run under its token's rate limit
ITEMS_AT_ONCE = 30  # of each sort: so many of the longest entries still fit one request
ATTEMPTS = 5

logger = logging.getLogger(__name__)


class Reporter:
    def __init__(self, claim: Claim, *, interrupt: Callable[[Interrupted], None]) -> None:
        self._claim, self._interrupt = claim, interrupt
        self._client = Client(url=settings.INTERNAL_URL, token=claim.token, timeout=10, attempts=1)
        self._unsent: dict[str, list[Any]] = {}
        self._waiting: bool | None = None
        self._ending: dict[str, str] | None = None
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._keep, name="reporter", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def add(self, *, waiting: bool | None = None, **lists: Sequence[Any]) -> None:
        """Lists of the report call, whose texts are already masked."""
        with self._news:
            for name, items in lists.items():
                self._unsent.setdefault(name, []).extend(items)
            self._waiting = self._waiting if waiting is None else waiting
            self._news.notify()

    def finish(self, **ending: str) -> None:
        """Returns once all has been stored, the ending last."""
        with self._news:
            self._ending = self._ending or ending
            self._news.notify()
        self._thread.join()

    def _keep(self) -> None:
        try:
            is_last = False
            while not is_last:
                body, is_last = self._next_report()
                self._deliver(body | {"key": uuid.uuid4().hex})
                time.sleep(0 if self._ending else PAUSE_SECONDS)
        except Refusal as refusal:
            self._interrupt(Failed(f"It can no longer be reported. {refusal.message}"))
        except Exception:
            logger.exception("Run %s cannot be reported.", self._claim.run.pk)
            self._interrupt(Failed("It can no longer be reported. The server's log says why."))
        finally:
            self._client.close()
            connection.close()

    def _next_report(self) -> tuple[dict[str, Any], bool]:
        with self._news:
            self._news.wait_for(self._has_news, HEARTBEAT_SECONDS)
            body: dict[str, Any] = {} if self._waiting is None else {"waiting": self._waiting}
            self._waiting = None
            for name, items in self._unsent.items():
                body[name], items[:ITEMS_AT_ONCE] = items[:ITEMS_AT_ONCE], []
            if self._ending is None or any(self._unsent.values()):
                return body, False
            return body | self._ending, True

    def _has_news(self) -> bool:
        return any(self._unsent.values()) or self._waiting is not None or self._ending is not None

    def _deliver(self, body: dict[str, Any]) -> None:
        """While the server is away the same action stores it, and its key prevents a double."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                self._client.post(f"runs/{self._claim.run.pk}/report", body)
            except ServerError:
                try:
                    self._store(body)
                except DatabaseError:
                    if attempt == ATTEMPTS:
                        raise
                    time.sleep(attempt)
                    continue
                finally:
                    close_old_connections()
            return

    def _store(self, body: dict[str, Any]) -> None:
        token = Token.objects.usable().filter(digest=digest(self._claim.token)).first()
        if token is None:
            raise Refusal("Its token was revoked, as when its person leaves the workspace.")
        shape = ReportSerializer(data=body)
        shape.is_valid(raise_exception=True)
        report(actor=Actor(token.user, token), run=self._claim.run, **shape.validated_data)

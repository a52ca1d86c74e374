"""Reports a run through the API, from a thread of its own, so that open pages hear of it."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self

from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection

from agents.actions.reporting import report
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
        self._client = self.new_client()
        self._unsent: dict[str, list[Any]] = {}
        self._facts: dict[str, Any] = {}
        self._question: tuple[dict[str, Any], Future[str]] | None = None
        self._ending: dict[str, str] | None = None
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._keep, name="reporter", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def new_client(self) -> Client:
        """For one thread."""
        return Client(url=settings.INTERNAL_URL, token=self._claim.token, timeout=10, attempts=1)

    def add(self, **lists: Sequence[Any]) -> None:
        """Lists of the report call, whose texts are already masked."""
        with self._news:
            for name, items in lists.items():
                self._unsent.setdefault(name, []).extend(items)
            self._news.notify()

    def state(self, *, steps: Sequence[str] = (), **facts: Any) -> None:
        """Other fields of the report call. They go after all that has been added, and with the
        steps, since a step on its own ends `waiting`."""
        with self._news:
            if "diagnostics" in facts:  # each tells only a part
                facts["diagnostics"] = self._facts.get("diagnostics", {}) | facts["diagnostics"]
            self._facts |= facts
            self.add(steps=steps)

    def ask(self, **fields: Any) -> Future[str]:
        """Once all so far is stored: the part of the briefing that `fields` ask for."""
        with self._news:
            self._question = fields, Future()
            self._news.notify()
            return self._question[1]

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
                body, asker, is_last = self._next_report()
                briefing = self._deliver(body | {"key": uuid.uuid4().hex})
                if asker:
                    asker.set_result(briefing)
                time.sleep(0 if self._ending else PAUSE_SECONDS)
        except Refusal as refusal:
            self._interrupt(Failed(f"It can no longer be reported. {refusal.message}"))
        except Exception:
            logger.exception("Run %s cannot be reported.", self._claim.run.pk)
            self._interrupt(Failed("It can no longer be reported. The server's log says why."))
        finally:
            self._client.close()
            connection.close()

    def _next_report(self) -> tuple[dict[str, Any], Future[str] | None, bool]:
        with self._news:
            self._news.wait_for(self._has_news, HEARTBEAT_SECONDS)
            body: dict[str, Any] = {}
            for name, items in self._unsent.items():
                body[name], items[:ITEMS_AT_ONCE] = items[:ITEMS_AT_ONCE], []
            if any(self._unsent.values()):
                return body, None, False
            asked, asker = self._question or ({}, None)
            body |= self._facts | asked | (self._ending or {})
            self._facts, self._question = {}, None
            return body, asker, self._ending is not None

    def _has_news(self) -> bool:
        told = (*self._unsent.values(), self._facts, self._question)
        return any(told) or self._ending is not None

    def _deliver(self, body: dict[str, Any]) -> str:
        """While the server is away the same action stores it, and its key prevents a double."""
        for pause in range(1, ATTEMPTS):
            with suppress(DatabaseError):
                return self._post_or_store(body)
            time.sleep(pause)
        return self._post_or_store(body)

    def _post_or_store(self, body: dict[str, Any]) -> str:
        try:
            return str(
                self._client.post(f"runs/{self._claim.run.pk}/report", body).body["briefing"]
            )
        except ServerError:
            return self._store(body)
        finally:
            close_old_connections()

    def _store(self, body: dict[str, Any]) -> str:
        token = Token.objects.usable().filter(digest=digest(self._claim.token)).first()
        if token is None:
            raise Refusal("Its token was revoked, as when its person leaves the workspace.")
        from agents.api.serializers import ReportSerializer  # spares a worker the REST framework

        shape = ReportSerializer(data=body)
        shape.is_valid(raise_exception=True)
        actor = Actor(token.user, token)
        return report(actor=actor, run=self._claim.run, **shape.validated_data).briefing

"""The floor: a bare Django view under daphne that checks a token and commits one row.

It has no middleware and no REST framework. It has Watchkeep's database settings, and like Watchkeep
runs its view on threads that keep their SQLite connections or borrow from PostgreSQL's pool.
"""

import gc
import hashlib
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import django
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.db import close_old_connections, connection, models
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import path

from config import environment

THREADS = 16

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": environment.database(Path.cwd(), threads=THREADS)},
    ROOT_URLCONF=__name__,
    USE_I18N=False,
)
django.setup()


class Token(models.Model):  # noqa: DJ008
    digest = models.CharField(max_length=64, unique=True)

    class Meta:
        app_label = "floor"


class Step(models.Model):  # noqa: DJ008
    token = models.ForeignKey(Token, models.CASCADE, db_index=False)
    text = models.TextField()

    class Meta:
        app_label = "floor"


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def report(request: HttpRequest) -> JsonResponse:
    secret = request.headers.get("Authorization", "").removeprefix("Bearer ")
    try:
        token = Token.objects.get(digest=digest(secret))
    except Token.DoesNotExist:
        return JsonResponse({}, status=401)
    step = Step.objects.create(token=token, text=json.loads(request.body)["steps"][0])
    return JsonResponse({"id": step.pk})


urlpatterns = [path("api/v1/report", report)]


class Handler(ASGIHandler):
    """Django's own would start a thread and open a connection for each request."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(THREADS)
        self._on_a_thread = sync_to_async(self._respond, thread_sensitive=False, executor=threads)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with await self.read_body(receive) as body:
            await self.send_response(await self._on_a_thread(ASGIRequest(scope, body)), send)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            close_old_connections()


def main(secret: str) -> None:
    """Keep an SQLite database in the current folder, and print the port."""
    from daphne.server import Server

    with connection.schema_editor() as editor:
        editor.create_model(Token)
        editor.create_model(Step)
    Token.objects.create(digest=digest(secret))
    connection.close()
    gc.freeze()
    server = Server(
        Handler(),
        endpoints=["tcp:port=0:interface=127.0.0.1"],
        ready_callable=lambda: print(server.listening_addresses[0][1], flush=True),
    )
    server.run()


if __name__ == "__main__":
    main(sys.argv[1])

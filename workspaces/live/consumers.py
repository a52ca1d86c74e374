"""The socket of a live page. It only listens; every write goes through HTTP."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.utils import await_many_dispatch
from django.conf import settings
from django.contrib import auth
from django.db import OperationalError
from django.http import HttpRequest

from workspaces.access import get_project, get_workspace
from workspaces.accounts.cookies import SessionStore
from workspaces.actor import Actor
from workspaces.errors import Refusal
from workspaces.live import groups
from workspaces.models import User
from workspaces.roles import WorkspaceRole

NO_ACCESS = 4403
TRY_AGAIN = 4503  # the page shows that it is out of touch, connects again, and catches up
RECHECK_SECONDS = 10  # for a sign-in that expires, and changes that this process does not hear

open_sockets: set["Watcher"] = set()

logger = logging.getLogger(__name__)


class Watcher(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Watches one project, or every readable project of a workspace."""

    joined: frozenset[str] = frozenset()
    timer: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send, self.regrouping = scope, send, asyncio.Lock()
        if len(open_sockets) >= settings.MOST_SOCKETS:
            await self.close(TRY_AGAIN)
            return
        self.channel_layer = layer = get_channel_layer()
        open_sockets.add(self)
        try:
            self.contact = await layer.unbroken()
            self.channel_name = await layer.new_channel()
            with suppress(StopConsumer):
                await await_many_dispatch([receive, self._next_order], self.dispatch)
        except layer.failures:
            await self.close(TRY_AGAIN)
        finally:
            open_sockets.discard(self)
            if self.timer:
                self.timer.cancel()
            with suppress(*layer.failures):
                await self._join(frozenset())

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would first visit the database's thread, behind every socket's check."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if await self.recheck():
            await self.accept()
            self.timer = asyncio.create_task(self._keep_checking())

    async def disconnect(self, code: int) -> None:
        if self.timer:  # before its channel goes, or a check under way would join groups without it
            self.timer.cancel()

    async def _next_order(self) -> dict[str, str]:
        """Events are sent on from here, because dispatching one costs more than sending it."""
        while True:
            message: dict[str, str] = await self.channel_layer.receive(self.channel_name)
            if message["type"] != "forward":
                return message
            # It may come before the socket is open, or have been queued as access was lost.
            if self.timer and message["group"] in self.joined:
                await self.send(message["text"])

    async def recheck(self, message: object = None) -> bool:
        """Say whether the socket stays open."""
        try:
            async with self.regrouping:
                await self._join(await database_sync_to_async(self._allowed_groups)())
        except Exception as error:  # a socket that cannot be checked must not stay open
            is_outage = isinstance(error, (OperationalError, *self.channel_layer.failures))
            if not (is_outage or self.contact.done()):
                logger.exception("A socket's access could not be checked.")
            await self.start_over()
            return False
        if not self.joined:
            await self.close(NO_ACCESS)
        return bool(self.joined)

    async def start_over(self, message: object = None) -> None:
        await self.close(TRY_AGAIN)

    async def _keep_checking(self) -> None:
        is_open = True
        while is_open:
            await asyncio.wait([self.contact], timeout=RECHECK_SECONDS)
            if self.contact.done():
                await self.start_over()
                return
            is_open = await self.recheck()

    async def _join(self, wanted: frozenset[str]) -> None:
        leaving, self.joined = self.joined - wanted, wanted
        for group in leaving:
            await self.channel_layer.group_discard(group, self.channel_name)
        for group in wanted:  # joining again keeps a membership from expiring
            await self.channel_layer.group_add(group, self.channel_name)

    def _allowed_groups(self) -> frozenset[str]:
        user = self._signed_in_user()
        actor, route = Actor(user), self.scope["url_route"]["kwargs"]
        try:
            if "project" in route:
                projects = [get_project(actor, route["workspace"], route["project"])]
                workspace = projects[0].workspace
            else:
                workspace = get_workspace(actor, route["workspace"], needs=WorkspaceRole.MEMBER)
                projects = list(workspace.projects.visible_to(actor))
        except Refusal:
            return frozenset()
        member = actor.is_member(workspace.pk)
        names = {groups.everyone(project.pk, member=member) for project in projects}
        if user:
            names |= {groups.person(project.pk, user.pk, member=member) for project in projects}
        names |= {groups.narrowed(name, route.get("topic", "")) for name in names}
        names |= {groups.ALL, groups.workspace_access(workspace.pk)}
        return frozenset(names | {groups.user_access(user.pk)} if user else names)

    def _signed_in_user(self) -> User | None:
        """Read the sign-in afresh: it may have ended since the socket opened."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        user = auth.get_user(request)
        return user if isinstance(user, User) else None


class Nowhere(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Refuses an unknown address, which Channels would log as a crash."""

    async def connect(self) -> None:
        await self.close(NO_ACCESS)

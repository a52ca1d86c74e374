"""Calls GitHub's REST API for one connection. Never call it inside a transaction."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from agents.github.rest import pacing, shapes
from agents.github.rest.errors import RETRY_AFTER, WHERE, GitHubError, TooMany
from agents.github.rest.refusals import refusal_in
from agents.models import GitHubConnection
from workspaces import outbound
from workspaces.encryption import Secret, Unreadable

Shape = TypeVar("Shape", bound=BaseModel)

API_VERSION = "2022-11-28"  # the one that every Enterprise Server in support has too
REDIRECTS = (301, 302, 307, 308)
MOST_REDIRECTS = 3


@dataclass(frozen=True)
class Client:
    """A path is the repository's, unless it starts with a slash."""

    connection: GitHubConnection
    before_call: Callable[[], None] = lambda: None

    def get(self, shape: type[Shape], path: str, **query: str | int) -> Shape:
        return read(shape, self.call("GET", path, None, **query))

    def send(self, shape: type[Shape], method: str, path: str, **body: Any) -> Shape:
        return read(shape, self.call(method, path, body))

    def each(self, shape: type[Shape], path: str, **query: str | int) -> Iterator[Shape]:
        """The items of all pages. One that cannot be read does not hold up the others."""
        url = self._url(path, {"per_page": 100, **query})
        for _ in range(settings.LIMITS.github_pages):
            reply = self._follow("GET", url, None)
            if not isinstance(items := reply.json(), list):
                raise _unreadable()
            for item in items:
                try:
                    yield shape.model_validate(item)
                except ValidationError:
                    self.connection.note_error(f"An item of GitHub's {path} could not be read.")
            if not (link := re.search(r'<([^>]*)>;\s*rel="next"', reply.headers.get("link", ""))):
                return
            url = self._ours(link[1])
        pages = settings.LIMITS.github_pages
        raise TooMany(f"GitHub has more than {pages} pages of {path}. The rest was not read.")

    def repository(self) -> shapes.Repository:
        found = self.get(shapes.Repository, "")
        if found.id != self.connection.repository_id:
            raise GitHubError(f"{self.connection} is now another repository. Connect it {WHERE}.")
        return found

    def call(
        self, method: str, path: str, body: dict[str, Any] | None = None, **query: str | int
    ) -> outbound.Reply:
        content = None if body is None else json.dumps(body).encode()
        return self._follow(method, self._url(path, query), content)

    def _url(self, path: str, query: dict[str, str | int]) -> str:
        if not path.startswith("/"):
            path = f"/repos/{self.connection.repository}/{path}".removesuffix("/")
        return f"{self.connection.api_url}{path}?{urlencode(query)}".removesuffix("?")

    def _follow(self, method: str, url: str, body: bytes | None) -> outbound.Reply:
        for _ in range(MOST_REDIRECTS + 1):
            reply = self._exchange(method, url, body)
            if reply.status not in REDIRECTS:
                break
            url = self._ours(reply.headers.get("location", ""))
        if reply.status == 410 and self._exchange("GET", self._url("", {}), None).status == 410:
            # Said of the repository too, it does not mean that an issue was deleted.
            raise GitHubError(f"GitHub has retired its API of {API_VERSION}. Upgrade Watchkeep.")
        if not 200 <= reply.status < 300:
            raise refusal_in(
                reply, repository=str(self.connection), token=token_in(self.connection)
            )
        return reply

    def _ours(self, url: str) -> str:
        """The token goes where GitHub points only if that is still this repository."""
        api, known = self.connection.api_url, self.connection.repository_id
        homes = rf"repos/{re.escape(self.connection.repository)}|repositories/{known or '[0-9]+'}"
        url = urljoin(api, url) if url.startswith("/") and not url.startswith("//") else url
        if ".." in url or not re.match(rf"{re.escape(api)}/({homes})([/?]|$)", url, re.IGNORECASE):
            raise GitHubError(
                f"GitHub pointed away from {self.connection}, where the token is not sent. "
                "If the repository has moved, change the project's remote and connect it again.",
                answered=410,
            )
        return url

    def _exchange(self, method: str, url: str, body: bytes | None) -> outbound.Reply:
        pacing.wait_for_turn(self.connection, is_write=method != "GET")
        self.before_call()
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token_in(self.connection)}",
            "X-GitHub-Api-Version": API_VERSION,
        } | ({"Content-Type": "application/json"} if body else {})
        most = settings.LIMITS.github_page_bytes
        try:
            reply = outbound.call(method=method, url=url, headers=headers, body=body, most=most)
        except outbound.Unreachable as error:
            raise GitHubError(str(error), retry_at=timezone.now() + RETRY_AFTER) from None
        pacing.heed(self.connection, reply)
        if reply.is_cut:
            raise GitHubError(f"GitHub's answer is longer than the limit of {most:,} bytes.")
        return reply


def token_in(connection: GitHubConnection) -> str:
    try:
        token: Secret = connection.token
        return token.reveal()
    except Unreadable:
        raise GitHubError(f"The token cannot be decrypted. Enter it again {WHERE}.") from None


def read(shape: type[Shape], reply: outbound.Reply) -> Shape:
    try:
        return shape.model_validate(reply.json())
    except ValidationError:
        raise _unreadable() from None


def _unreadable() -> GitHubError:
    return GitHubError("The answer is not one of GitHub's API. Check the project's remote.")

"""Gets an agent token and a project: with a token at hand, or by a code approved in the browser."""

import os
import sys
import time
import webbrowser
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from agents.connector.client import Client
from agents.connector.errors import Refused, ServerError
from agents.connector.terminal.failures import Failure
from agents.connector.terminal.output import say, warn

_EXPIRED = "The code expired before it was approved. Run `watchkeep connect` again."


class Grant(NamedTuple):
    user: str
    project: str
    token: str
    is_new: bool  # the token was made for this machine, so disconnect may revoke it


def require_server(url: str) -> None:
    """Watchkeep is known by how it refuses a call without a token, which changes nothing."""
    problem = f"{url} does not answer as Watchkeep does."
    try:
        with Client(url=url, token=None, timeout=20, attempts=1) as client:
            client.post("connections")
    except ServerError as error:
        if isinstance(error, Refused) and error.status == HTTPStatus.UNAUTHORIZED:
            return
        problem = str(error)
    raise Failure(f"{problem} If your server has another address, give that with --url.")


def sign_in(*, url: str, request: Mapping[str, str], given: str, saved: str) -> Grant:
    """`given` is a token that the person supplied now, and `saved` one from an earlier connect."""
    if given or saved:
        try:
            return _with_token(given or saved, url=url, request=request)
        except Refused as refusal:
            if refusal.code == "ambiguous":
                raise Failure(f"{refusal} Choose with --project WORKSPACE/PROJECT.") from refusal
            is_outdated = not given and refusal.status == HTTPStatus.UNAUTHORIZED
            if not (is_outdated or refusal.code == "no_project"):
                raise
            say("The saved token no longer works." if is_outdated else str(refusal))
    return _in_browser(url=url, request=request)


def revoke(token: str, *, url: str) -> None:
    try:
        with Client(url=url, token=token, timeout=10, attempts=2) as client:
            client.post("token/revoke")
    except ServerError as error:
        if not (isinstance(error, Refused) and error.status == HTTPStatus.UNAUTHORIZED):
            warn(f"The old token was not revoked: {error} Revoke it on the server's pages.")


def _with_token(token: str, *, url: str, request: Mapping[str, str]) -> Grant:
    with Client(url=url, token=token, timeout=20, attempts=1) as client:
        answer = client.post("connections", request).body
    made = answer["token"]  # for a personal token, which is never saved
    return Grant(answer["user"], answer["project"], token=made or token, is_new=bool(made))


def _in_browser(*, url: str, request: Mapping[str, str]) -> Grant:
    with Client(url=url, token=None, timeout=20) as client:
        code = client.post("device/code", request).body
        say(f"Open {code['url']}")
        say(f"and approve the code {code['user_code']}. Waiting...")
        if _has_desktop() and code["url"].startswith(("https://", "http://")):
            webbrowser.open(code["url"])
        answer = _wait_for_approval(code, client=client)
    return Grant(answer["user"], answer["project"], token=answer["token"], is_new=True)


def _wait_for_approval(code: Mapping[str, Any], *, client: Client) -> dict[str, Any]:
    deadline = time.monotonic() + code["expires_in"]
    while time.monotonic() < deadline:
        time.sleep(code["interval"])
        try:
            response = client.post("device/token", {"device_code": code["device_code"]})
        except Refused as refusal:
            if refusal.status == HTTPStatus.FORBIDDEN:
                raise Failure("The code was denied. Nothing was changed.") from refusal
            if refusal.status == HTTPStatus.NOT_FOUND:
                raise Failure(_EXPIRED) from refusal
            raise
        if response.status != HTTPStatus.ACCEPTED:
            return response.body
    raise Failure(_EXPIRED)


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_screen) and sys.stdout.isatty()

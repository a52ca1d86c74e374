"""Calls Watchkeep's API. Built on the standard library, so that commands start fast."""

import json
import re
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Self
from urllib.parse import quote, urlsplit

from agents.connector.answers import Answer, Response, read_answer, seconds_to_wait
from agents.connector.errors import BadSettings, ServerError, Unreachable

__all__ = ["Client", "ServerError"]

_PASSING_STATUSES = {429, 502, 503, 504}
_LONGEST_WAIT = 90


class Client:
    """One kept-alive connection, for one thread. Any answer but a success raises `ServerError`.

    A call is sent again when the server is busy or the connection drops, so give each write the
    key that makes repeating it harmless.
    """

    def __init__(
        self,
        *,
        url: str,
        token: str | None,
        timeout: float = 60,
        attempts: int = 5,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.url = url.strip().rstrip("/")
        self._connection = _connection_to(self.url, timeout=timeout)
        self._prefix = urlsplit(self.url).path + "/api/v1/"
        self._headers = _headers(token=token and token.strip())
        self._attempts = attempts
        self._sleep = sleep
        self._has_connected = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def get(self, path: str) -> Response:
        return self._call(method="GET", path=path, content=None)

    def post(self, path: str, body: Mapping[str, object] | None = None) -> Response:
        content = json.dumps(body or {}, ensure_ascii=False, separators=(",", ":")).encode()
        return self._call(method="POST", path=path, content=content)

    def _call(self, *, method: str, path: str, content: bytes | None) -> Response:
        attempt = 0
        while True:
            attempt += 1
            may_retry = attempt < self._attempts
            wait = 0.25 * 2 ** (attempt - 1)
            try:
                answer = self._exchange(method=method, path=path, content=content)
            except (OSError, HTTPException) as error:
                self.close()
                # A server that was there may be restarting. One that never was, or hangs, is not.
                is_dropped = isinstance(error, ConnectionError | HTTPException | ssl.SSLEOFError)
                if not (may_retry and is_dropped and self._has_connected):
                    raise Unreachable(self._explain(error)) from error
            else:
                wait = max(wait, seconds_to_wait(answer) or 0)
                if not (may_retry and answer.status in _PASSING_STATUSES and wait <= _LONGEST_WAIT):
                    return read_answer(answer, url=self.url)
            self._sleep(wait)

    def _exchange(self, *, method: str, path: str, content: bytes | None) -> Answer:
        if self._connection.sock is None:
            self._connection.connect()
            self._has_connected = True
        target = quote(self._prefix + path.lstrip("/"), safe="/?&=%+,:")
        # A server may refuse a large body and hang up before it is all sent. Its answer says why.
        with suppress(BrokenPipeError, ConnectionResetError):
            self._connection.request(method, target, body=content, headers=self._headers)
        response = self._connection.getresponse()
        return Answer(response.status, response.headers, response.read())

    def _explain(self, error: Exception) -> str:
        match error:
            case ConnectionRefusedError():
                return f"{self.url} refused the connection. Is Watchkeep running there?"
            case TimeoutError():
                return f"{self.url} did not answer within {self._connection.timeout:g} seconds."
            case ssl.SSLCertVerificationError():
                return f"The certificate of {self.url} is not trusted: {error.verify_message}."
            case ConnectionError() | HTTPException():
                return f"{self.url} closed the connection without a whole HTTP answer."
        return f"Could not reach {self.url}: {error}"


def _connection_to(url: str, *, timeout: float) -> HTTPConnection:
    with suppress(ValueError, HTTPException):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
            kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
            host = parts.hostname.encode("idna").decode()
            return kind(host, parts.port or kind.default_port, timeout=timeout)
    raise BadSettings(
        "WATCHKEEP_URL must look like https://watchkeep.example.com, with no user or password."
    )


def _headers(*, token: str | None) -> dict[str, str]:
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise BadSettings("WATCHKEEP_TOKEN is empty, or has characters that no token has.")
    return {
        **({"Authorization": f"Bearer {token}"} if token else {}),
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": "watchkeep-connector",
    }

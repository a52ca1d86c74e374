"""A hook's way to the server: one request at a time, no retries, and a memory of trouble."""

import json
import os
import time

from agents.connector import home
from agents.connector.hook.wire import post

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

QUICK_SECONDS = 2.0
SILENCE_REMEMBERED_SECONDS = 60
LONGEST_PAUSE_SECONDS = 600
ABOUT_THE_REQUEST = (400, 409, 410, 413)  # sending the same again cannot help


class Away(Exception):
    """The request may succeed later."""

    def __init__(self, problem: str, *, status: int = 0) -> None:
        super().__init__(problem)
        self.status = status


class Rejected(Exception):
    """The server understood the request, and will never take it."""


class Link:
    """A hook's link works `until` a monotonic time. A background's waits out silence."""

    def __init__(self, *, url: str, token: str, until: float | None = None) -> None:
        self.url, self._token, self._until = url, token, until
        self.problem = ""
        self.refusal = ""  # why the server will not have the hook's run at all
        self.is_busy = self.was_needed = False

    def post(self, path: str, body: "Json") -> "Json":
        self.was_needed = True
        trouble = read_trouble().get(self.url, {})
        waits_for = ["pause_until"] if self._until is None else ["pause_until", "silent_until"]
        if self.problem or any(time.time() < trouble.get(name, 0) for name in waits_for):
            self.problem = self.problem or trouble["problem"]
            raise Away(self.problem)
        if not self._token:
            raise self._away("This machine has no token. Run `watchkeep connect`.")

        status, retry_after, answer = self._exchange(path, body)
        error = answer.get("error") if answer else None
        reason = str(error.get("message")) if isinstance(error, dict) else ""
        if status in ABOUT_THE_REQUEST and reason:
            raise Rejected(_fit_to_show(reason))
        if answer is None or not 200 <= status < 300 or "status" not in answer:
            pause = min(int(retry_after), LONGEST_PAUSE_SECONDS) if retry_after.isdecimal() else 0
            problem = f"{self.url} answered {status}" + (
                f": {reason}" if reason else ", not as Watchkeep does."
            )
            raise self._away(
                problem, status=status if reason else 0, pause_until=time.time() + pause
            )
        if trouble:
            self._remember(None)
        return answer

    def note_silence(self) -> Away:
        """Waiting for a silent server once is enough. Hooks then leave it to the background."""
        until = time.time() + SILENCE_REMEMBERED_SECONDS
        return self._away(f"{self.url} did not answer in time.", silent_until=until)

    def _exchange(self, path: str, body: "Json") -> "tuple[int, str, Json | None]":
        seconds = 60 if self._until is None else min(QUICK_SECONDS, self._until - time.monotonic())
        if seconds <= 0:
            raise Away("The hook's time is up.")
        self.is_busy = True
        try:
            status, headers, content = post(
                f"{self.url}/api/v1/{path}",
                json.dumps(body).encode(),
                token=self._token,
                seconds=seconds,
            )
        except TimeoutError:
            if seconds < QUICK_SECONDS:
                raise Away("The hook's time is up.") from None
            raise self.note_silence() from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise self._away(f"{self.url} cannot be reached ({cause}).") from None
        finally:
            self.is_busy = False
        try:
            answer = json.loads(content)
        except ValueError:
            answer = None
        return status, headers.get("retry-after", ""), answer if isinstance(answer, dict) else None

    def _away(self, problem: str, *, status: int = 0, **until: float) -> Away:
        self.problem = _fit_to_show(problem)
        self._remember({"problem": self.problem, **until})
        return Away(self.problem, status=status)

    def _remember(self, trouble: "Json | None") -> None:
        others = {url: each for url, each in read_trouble().items() if url != self.url}
        try:
            if troubles := others | ({self.url: trouble} if trouble else {}):
                home.write_json(home.path("trouble.json"), troubles)
            else:
                os.unlink(home.path("trouble.json"))
        except OSError:
            pass  # already gone, or a full disk: either way the next hook finds out for itself


def read_trouble() -> "Json":
    """By server: its last problem, and until when it is left alone."""
    try:
        return home.read_json(home.path("trouble.json"))
    except ValueError:
        return {}


def _fit_to_show(text: str) -> str:
    return "".join(filter(str.isprintable, text))[:300]

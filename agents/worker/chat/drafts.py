"""Sends a reply to the server while it is being written, from a thread of its own."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from django.conf import settings

from agents.connector.client import ServerError
from agents.worker.work import Work
from workspaces.text.masks import settled_part

if TYPE_CHECKING:
    from agents.acp.conversation import Conversation

GAP_SECONDS = 0.04  # from one to the next, which with the reports stays under the rate limit
REPEAT_SECONDS = 0.5  # for a page that has just been opened


@contextmanager
def streaming(work: Work, conversation: "Conversation") -> Iterator[None]:
    over = threading.Event()
    threading.Thread(target=_send, args=(work, conversation, over), daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _send(work: Work, conversation: "Conversation", over: threading.Event) -> None:
    settled = settled_part(work.secrets)
    with work.reporter.new_client() as client:
        while not over.is_set():
            draft = conversation.next_draft(timeout=REPEAT_SECONDS)
            began = time.monotonic()
            if draft and (text := settled(draft.text[: settings.LIMITS.entry_chars]).strip()):
                with suppress(ServerError):  # the next one, or the entry, says all that this did
                    client.post(f"runs/{work.run.pk}/draft", {"key": draft.key, "text": text})
                over.wait(began + GAP_SECONDS - time.monotonic())

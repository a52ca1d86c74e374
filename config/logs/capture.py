"""Brings to the log, or through its screen, what Python and Twisted would write past it."""

import logging
import logging.config
import sys
import threading
from types import TracebackType
from typing import Any, TextIO

from config.logs.screening import screen

logger = logging.getLogger("watchkeep")


def configure(config: dict[str, Any]) -> None:
    """Django calls this with LOGGING, in every process."""
    logging.config.dictConfig(config)
    logging.captureWarnings(True)
    sys.excepthook = _log_crash
    threading.excepthook = _log_crash_of_thread
    sys.unraisablehook = _log_ignored


def _log_crash(
    kind: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    if not isinstance(error, KeyboardInterrupt):
        logger.critical("The process failed.", exc_info=error)


def _log_crash_of_thread(crash: threading.ExceptHookArgs) -> None:
    if crash.exc_type is not SystemExit:
        name = crash.thread.name if crash.thread else "unknown"
        logger.error("The thread %s failed.", name, exc_info=crash.exc_value)


def _log_ignored(ignored: "sys.UnraisableHookArgs") -> None:
    logger.error("%s.", ignored.err_msg or "Exception ignored", exc_info=ignored.exc_value)


def hear_twisted() -> None:
    """daphne throws Twisted's log away, and Python's warnings with it."""
    from twisted.logger import LogLevel, formatEvent, globalLogPublisher

    levels = {
        LogLevel.warn: logging.WARNING,
        LogLevel.error: logging.ERROR,
        LogLevel.critical: logging.CRITICAL,
    }

    def forward(event: dict[str, Any]) -> None:
        if level := levels.get(event["log_level"]):  # below these, it names every address
            failure = event.get("log_failure")
            error = failure and (failure.type, failure.value, failure.getTracebackObject())
            logging.getLogger("twisted").log(level, formatEvent(event), exc_info=error)

    globalLogPublisher.addObserver(forward)  # type: ignore[arg-type]


class Screened:
    """A stream for a command's complaints, which cron mails and systemd keeps."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(screen(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

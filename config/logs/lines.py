"""How a record is written. Only a record's first line starts with a time, so none can be forged."""

import logging
import re
import time

from config.logs.screening import screen

MOST_CHARS = 20_000  # of a message, and of a traceback
CONTINUED = "\n| "

# Whatever could end a line, move a terminal's cursor or reverse the text.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        parts = [record.getMessage()]
        if record.exc_info and record.exc_info[0]:
            parts.append(self.formatException(record.exc_info))
        if record.stack_info:
            parts.append(record.stack_info)
        text = "\n".join(_shortened(screen(part)).rstrip("\n") for part in parts)
        text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text).replace("\n", CONTINUED)
        second = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(record.created))
        return f"{second}.{record.msecs:03.0f}Z {record.levelname} {record.name}: {text}"


def _shortened(text: str) -> str:
    """In the middle, because a traceback ends with what matters most."""
    if len(text) <= MOST_CHARS:
        return text
    half = MOST_CHARS // 2
    return f"{text[:half]}[{len(text) - MOST_CHARS:,} characters cut]{text[-half:]}"

"""From what an editor saved to text that is fit to store."""

import codecs
import re
from typing import IO

from django.conf import settings

from agents.workflows.files.errors import BadFile, line_at
from workspaces.text.secrets import find_secrets

_NOT_PLAIN = {
    "{\\rtf": "rich text (RTF)",
    "PK\x03\x04": "a Word document or another zip",
    "%PDF": "a PDF",
}
# YAML would take the last three for line ends, where an editor shows none.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028\u2029]")


def read_enough(stream: IO[bytes]) -> bytes:
    """All of a file that fits. Of any other, enough to pass the limit, in UTF-16 with CRLF too."""
    return stream.read(settings.LIMITS.workflow_bytes * 4 + 8)


def decoded(content: str | bytes) -> str:
    """With plain line ends and no byte order mark."""
    if isinstance(content, bytes):
        _refuse_other_formats(content[:8].decode("latin-1"))
        content = _from_bytes(content)
    text = re.sub(r"\r\n?", "\n", content).lstrip("\ufeff")
    _refuse_other_formats(text)
    _refuse_large(text.encode(errors="replace"))
    if control := _CONTROL.search(text):
        raise BadFile(
            f"There is an invisible control character (U+{ord(control[0]):04X}). "
            "Remove it, and save the file as plain text in UTF-8.",
            line=line_at(text, control.start()),
        )
    return text


def refuse_secrets(text: str) -> None:
    if found := find_secrets(text):
        raise BadFile(
            f"This looks like a secret ({found[0].rule}). Store it among the project's secrets, "
            "which commands get as environment variables.",
            line=line_at(text, found[0].start),
            code="secret",
        )


def _from_bytes(content: bytes) -> str:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide:
        _refuse_large(content)
    try:
        return content.decode("utf-16" if is_wide else "utf-8")
    except UnicodeDecodeError as error:
        raise BadFile(
            "This is not UTF-8: it may be in Windows-1252 (“ANSI”). Save the file as UTF-8.",
            line=content.count(b"\n", 0, error.start) + 1,
        ) from None


def _refuse_other_formats(start: str) -> None:
    for signature, name in _NOT_PLAIN.items():
        if start.startswith(signature):
            raise BadFile(f"The file is {name}. Save it as plain text.", line=1)


def _refuse_large(content: bytes) -> None:
    if len(content) > (limit := settings.LIMITS.workflow_bytes):
        raise BadFile(
            f"The file is too large. It passes the limit of {limit:,} bytes here.",
            line=content.count(b"\n", 0, limit) + 1,
            code="too_large",
        )

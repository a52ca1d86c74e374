"""The limits that the files of one upload share, which are checked before a reader sees them."""

from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import BinaryIO

from django.conf import settings

from sessions.transcripts.compression import DamagedArchive, unpacked
from sessions.transcripts.lines import encoding_of
from sessions.transcripts.rows import read_rows
from workspaces.errors import Invalid
from workspaces.text.json_size import has_more_values

READ_BYTES = 64 * 1024
USE_IMPORT = "`watchkeep import` takes files of any size."


class Room:
    """Megabytes of `{}` or of empty lines hold no entry to count, and take a minute to read."""

    def __init__(self) -> None:
        self._bytes = self._lines = self._rows = 0

    def take(self, stream: BinaryIO) -> None:
        limits, content = settings.LIMITS, self._unpacked(stream)
        text = content.getvalue().decode(encoding_of(content), "replace")
        if has_more_values(text, than=limits.values_per_upload - self._lines):
            raise _past(f"{limits.values_per_upload:,} lines and values")
        self._lines += text.count("\n")

        most = limits.rows_per_upload
        self._rows += sum(1 for _ in islice(read_rows(content), max(0, most + 1 - self._rows)))
        if self._rows > most:
            raise _past(f"{most:,} rows")

    def _unpacked(self, stream: BinaryIO) -> BytesIO:
        """Compression buys no more than a request may hold."""
        most, source, content = settings.LIMITS.request_bytes, unpacked(stream), BytesIO()
        with suppress(DamagedArchive):  # the readers keep what comes before the damage, and say so
            while content.write(source.read(READ_BYTES)):
                if self._bytes + content.tell() > most:
                    raise _past(f"{most // 2**20} MB")
        self._bytes += content.tell()
        return content


def _past(limit: str) -> Invalid:
    return Invalid(f"Unpacked, it takes the upload past {limit}. {USE_IMPORT}")

"""Reads a zip's names and texts. Nothing is unpacked to disk, and no header is believed."""

import codecs
import re
import stat
import zlib
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings

from workspaces.errors import Invalid

MARKDOWN = re.compile(r"\.(?:md|markdown)\Z", re.IGNORECASE)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_BYTES_PER_CHARACTER = 4
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    NotImplementedError,
    OSError,
    OverflowError,
)


def opened(file: IO[bytes]) -> ZipFile:
    """What is over a limit is refused whole, before a note is stored."""
    starts_as_zip = file.read(2) == b"PK"
    try:
        archive = ZipFile(file)
    except _DAMAGE:
        problem = "This zip is damaged or cut short." if starts_as_zip else "This is not a zip."
        raise _refusal(f"{problem} Zip the folder that holds the notes, and try again.") from None

    entries, limits = archive.infolist(), settings.LIMITS
    if len(entries) > limits.vault_files:
        raise _refusal(
            f"This zip has {len(entries):,} files and folders. The limit is "
            f"{limits.vault_files:,}. Import it in parts.",
            code="too_many",
        )
    notes = [entry for entry in entries if MARKDOWN.search(entry.filename)]
    if any(entry.flag_bits & _ENCRYPTED for entry in notes):
        raise _refusal("This zip is encrypted. Zip the notes without a password.")
    # `text_of` stops at the size that a header claims, so a lie buys nothing.
    sizes = (max(e.file_size, e.compress_size) for e in notes if not _is_too_long(e))
    if sum(sizes) > limits.vault_bytes:
        raise _refusal(
            f"Unpacked, these notes are over the limit of {limits.vault_bytes / 2**20:,.0f} MB. "
            "Import them in parts.",
            code="too_long",
        )
    return archive


def name_of(entry: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and some Windows tools write backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return re.sub(r"\A(?:\./)+", "", name.replace("\\", "/"))


def text_of(archive: ZipFile, entry: ZipInfo) -> str:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise Invalid("It is a link to another file.", code="link")
    if _is_too_long(entry):
        limit = settings.LIMITS.note_chars
        raise Invalid(f"It is longer than the limit of {limit:,} characters.", code="too_long")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a bound
        raise Invalid("It is packed in an unusual way. Zip it with Deflate.", code="bad_zip")
    try:
        with archive.open(entry) as packed:
            content = packed.read(entry.file_size + 1)
    except _DAMAGE:
        raise Invalid("It is damaged in the zip.", code="bad_zip") from None
    return _decoded(content)


def _decoded(content: bytes) -> str:
    """Nothing tells one old code page from another, and a wrong guess would garble the note."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Invalid(
            f"Line {line} is not UTF-8. Save the file as UTF-8.", code="bad_encoding"
        ) from None


def _is_too_long(entry: ZipInfo) -> bool:
    return entry.file_size > (settings.LIMITS.note_chars + 1) * _BYTES_PER_CHARACTER


def _refusal(message: str, *, code: str = "bad_zip") -> Invalid:
    return Invalid(message, code=code, field="file")

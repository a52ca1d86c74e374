"""Mask values that are known to be secret, whatever they look like. Imports no Django."""

import base64
import json
import re
import string
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, quote_plus

MARK = "[masked: stored secret]"
SHORTEST = 8  # masking less would blank ordinary words

_TELLING = 4
_KEY_CHARACTERS = string.ascii_letters + string.digits + "_-+/=.:@~%"
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{0,19}[.:]?")
_SHORTEST_LINE = 16
_BASE64_COLUMNS = 76  # where the `base64` command wraps


def masker(values: Iterable[str]) -> Callable[[str], str]:
    """A function that hides the values, also in common encodings. A second go changes nothing."""
    forms = {form for value in values if value for form in _forms(value)}
    if not forms:
        return lambda text: text
    forms.add(MARK)  # so that a value which is a part of it leaves it whole
    shortest = min(map(len, forms))

    def mask(text: str) -> str:
        if len(text) < shortest:
            return text
        pieces: list[str] = []
        position = 0
        for start, end in sorted(span for form in forms for span in _spans(form, text)):
            if start >= position:  # else it overlaps the last one, and goes under the same mark
                pieces += text[position:start], MARK
            position = max(position, end)
        return "".join([*pieces, text[position:]])

    return mask


def settled_part(values: Iterable[str]) -> Callable[[str], str]:
    """A function that masks a text which is still being written, and holds back an end that may
    turn out to be a secret: the start of one of the values, or a word that looks like a key."""
    values = [value for value in values if value]
    mask = masker(values)
    forms = {form for value in values for form in _forms(value)}

    def settled(text: str) -> str:
        text = mask(text)
        text = text[: min((_start_of(form, text) for form in forms), default=len(text))]
        word = text[len(text.rstrip(_KEY_CHARACTERS)) :]
        is_plain = len(word) < SHORTEST or _PLAIN_WORD.fullmatch(word)
        return text if is_plain else text.removesuffix(word)

    return settled


def _start_of(form: str, text: str) -> int:
    """Where the text's end begins to spell `form`. Its first few characters tell nothing."""
    start = max(len(text) - len(form), 0)
    while (start := text.find(form[:_TELLING], start)) >= 0:
        if form.startswith(text[start:]):
            return start
        start += 1
    return len(text)


def _spans(form: str, text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := text.find(form, end)) >= 0:
        end = start + len(form)
        yield start, end


def _forms(value: str) -> Iterator[str]:
    for text in (value, *_long_lines(value)):
        escaped = json.dumps(text)[1:-1]
        yield from (text, escaped, escaped.replace("/", "\\/"), json.dumps(escaped)[1:-1])
        yield json.dumps(text, ensure_ascii=False)[1:-1]
    data = value.encode(errors="replace")
    yield from (quote(data), quote(data, safe=""), quote(data, safe="!'()*"), quote_plus(data))
    for encoded in _as_base64(data):
        if len(encoded) >= SHORTEST:
            yield from (encoded, encoded.replace("+", "-").replace("/", "_"))


def _long_lines(value: str) -> Iterator[str]:
    """A key in a JSON file has escaped line breaks. Its BEGIN and END lines are no secret."""
    for line in map(str.strip, re.split(r"\n|\\n", value)):
        if len(line) >= _SHORTEST_LINE and not re.fullmatch(r"-----[A-Z0-9 ]+-----", line):
            yield line


def _as_base64(data: bytes) -> Iterator[str]:
    """Alone, and as a part of something longer, like `user:password`, at each of three offsets."""
    yield base64.b64encode(data).decode()
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + data).decode()
        # The characters at both ends depend on the neighbours too.
        inner = encoded[(0, 2, 3)[offset] : (offset + len(data)) * 4 // 3]
        yield inner
        if offset == 0:
            lines = re.findall(f".{{1,{_BASE64_COLUMNS}}}", inner)
            yield from (*lines, "\n".join(lines))

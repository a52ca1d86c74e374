"""A value in the file, which is read as the type that its place calls for."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import yaml

from agents.workflows.files.errors import BadFile, quoted, unknown
from agents.workflows.files.mistypes import CURLY_QUOTE, ODD_SPACE, RETYPE_SPACE, STRAIGHTEN

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_STATUS_KEYS = ("status", "pinned", "pin", "keep", "kept", "verdict")


@dataclass(frozen=True)
class Value:
    node: yaml.Node
    source: str  # the whole file
    what: str  # as a refusal calls it
    line: int  # of its key

    @property
    def is_empty(self) -> bool:
        return self._is_plain and self.node.value in ("", "~", "null")

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def _is_plain(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.style

    def refusal(self, cause: str, *, at: str = "", code: str = "") -> BadFile:
        """In a text of many lines, `at` is the part at fault."""
        start, end = self.node.start_mark, self.node.end_mark
        place = self.source.find(at, start.index, end.index) if at else -1
        line = self.line if place < 0 else self.source.count("\n", 0, place) + 1
        return BadFile(cause, line=line, code=code)

    def text(self) -> str:
        if not self.is_text:
            raise self.refusal(f"{self.what} must be text. Quote one that starts with {{ or [.")
        text: str = "" if self.is_empty else self.node.value
        if self._is_plain and re.match(CURLY_QUOTE, text):
            raise self.refusal(STRAIGHTEN)
        if self._is_plain and re.compile(r" +#\d").match(self.source, self.node.end_mark.index):
            raise self.refusal("YAML drops what follows a #, as a comment. Quote the whole text.")
        try:  # JSON writes an emoji as two escapes
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise self.refusal("This escape names no character.") from None
        if "\0" in text:
            raise self.refusal(f"{self.what} holds a NUL character.")
        return text

    def filled(self) -> str:
        if not (text := self.text().strip()):
            raise self.refusal(f"{self.what} is empty.")
        return text

    def choice(self, what: str, *, among: Collection[str]) -> str:
        """As it is spelled in `among`."""
        word = self.filled()
        spellings = {option.lower(): option for option in among}
        if word not in among and word.lower() not in spellings:
            raise self.refusal(unknown(what, word, among=among))
        return word if word in among else spellings[word.lower()]

    def truth(self) -> bool:
        if (truth := _TRUTHS.get(self.text().lower())) is None:
            raise self.refusal(f"{self.what} must be true or false.")
        return truth

    def number(self, *, most: int) -> int:
        text = self.text()
        if not re.fullmatch("[0-9]{1,9}", text) or not 1 <= int(text) <= most:
            raise self.refusal(f"{self.what} must be a whole number from 1 to {most}.")
        return int(text)

    def items(self, *, what: str) -> list["Value"]:
        if not isinstance(self.node, yaml.SequenceNode):
            raise self.refusal(f"{self.what} must be a list, with a `- ` before each item.")
        return [Value(n, self.source, what, n.start_mark.line + 1) for n in self.node.value]

    def pairs(self) -> dict[str, "Value"]:
        if self.is_empty:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            is_odd = self.is_text and re.search(ODD_SPACE, self.node.value)
            cause = f"{self.what} must be lines of `key: value`, with a space after each colon."
            raise self.refusal(RETYPE_SPACE if is_odd else cause)
        pairs: dict[str, Value] = {}
        for key, node in self.node.value:
            line = key.start_mark.line + 1
            name = Value(key, self.source, "A key", line).text()
            if re.search(ODD_SPACE, name):
                raise BadFile(RETYPE_SPACE, line=line)
            if name in pairs:
                cause = f"{quoted(name)} is here twice. The first is on line {pairs[name].line}."
                raise BadFile(cause, line=line)
            pairs[name] = Value(node, self.source, quoted(name), line)
        return pairs

    def fields(self, *keys: str, of_memory: bool = False) -> dict[str, "Value"]:
        """A key without a value counts as left out."""
        pairs = self.pairs()
        for key, value in pairs.items():
            if of_memory and key.lower() in _STATUS_KEYS:
                raise value.refusal(
                    "A workflow cannot set a memory's status. What it writes back is a "
                    f"candidate, which waits for review. Remove {quoted(key)}."
                )
            if key not in keys:
                raise value.refusal(unknown("key", key, among=keys))
        return {key: value for key, value in pairs.items() if not value.is_empty}

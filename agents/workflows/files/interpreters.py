"""The usual ways in which a command takes a word for code, although the shell passed it whole."""

import re
import shlex
from functools import lru_cache

_SHELL = r"(?:ba|da|z|k|a)?sh"
_INTERPRETER = re.compile(rf"{_SHELL}|python[\d.]*|node|perl|ruby|php|psql|su")
_CODE_FLAG = re.compile(r"-[A-Za-z]*[ce]|--eval|--command")
_INTO_SHELL = re.compile(rf"(?<!\|)\|\s*(?:\S*/)?{_SHELL}(?:\s+-\w+)*\s*(?:$|[;&|)])")
_LEADING = re.compile(
    r"if|then|elif|else|while|until|do|!|\{|time|exec|command|env|sudo|\w+=.*", re.S
)
_EVALUATORS = {"eval", "trap", "alias", "let", "ssh", "watch"}
_COMPARISON = re.compile(r"\s-(?:eq|ne|lt|le|gt|ge|v)\s")  # bash's [[ ]] evaluates these operands
_VALUE = "\0"
_LOOK_BACK = 1_000  # characters of a command


def takes_as_code(*, before: str, after: str) -> bool:
    """`before` is a command up to the value, or to its `<<`; `after` is the rest of the line."""
    *earlier, own = _words(before[:_LOOK_BACK].replace("\\\n", " ") + _VALUE)
    while earlier and _LEADING.fullmatch(earlier[0]):
        del earlier[0]
    if _INTO_SHELL.search(after[:_LOOK_BACK]):
        return True
    if not earlier:
        return own == _VALUE  # it would be the command itself
    nearby = before[-_LOOK_BACK:] + after[:_LOOK_BACK]
    names = [word.rpartition("/")[2] for word in earlier]
    if names[0] in _EVALUATORS or (names[0] == "[[" and _COMPARISON.search(nearby)):
        return True
    for place, name in enumerate(names):
        if _INTERPRETER.fullmatch(name):
            options = earlier[place + 1 :]
            if own.startswith("<<"):
                has_script = bool(options) and not options[0].startswith(("-", "<<"))
                return not has_script and not any(map(_CODE_FLAG.fullmatch, options))
            if options and options[0].startswith("-") and "-m" not in options:
                return bool(_CODE_FLAG.fullmatch(options[-1]))
    return False


@lru_cache
def _words(start: str) -> tuple[str, ...]:
    """Of a command's start, which may end inside quotes."""
    for closer in ("", '"', "'"):
        try:
            return tuple(shlex.split(start + closer))
        except ValueError:
            continue
    return tuple(start.split())

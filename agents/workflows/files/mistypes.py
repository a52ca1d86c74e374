"""What word processors, web pages and haste do to YAML, and the advice for each."""

import re

CURLY_QUOTE = "[\u2018\u2019\u201c-\u201e]"
ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]"
RETYPE_SPACE = "There is a no-break or invisible space, as copied from a page. Type a plain one."
STRAIGHTEN = "There are curly quotes, as a word processor makes them. Type straight ones."
ONE_DOCUMENT = "A second document starts here. A file holds one workflow."
MISPLACED_SPACE = re.compile(rf"^(?: *-)? *(?:[\w-]+:? *)?{ODD_SPACE}")

_LOOKED_AT = 300  # characters of a line
_CAUSES = (
    (r"\t", "There is a tab. YAML is indented and spaced with spaces only."),
    (MISPLACED_SPACE, RETYPE_SPACE),
    (rf"[:\[,-] *{CURLY_QUOTE}", STRAIGHTEN),
    (r"^```", "This is a Markdown fence. Leave out the lines of ```."),
    (r"^---", ONE_DOCUMENT),
    (r"\{.*: *[^\"':]*\$\{\{", "Inside { }, put quotes around a text that holds ${{ … }}."),
    (r"^[ -]*\w+:\S", "Put a space after the colon."),
    (r"^[ -]*\w+: +\S.*:( |$)|: +[\"'*&@`%\[{]", "Quote the whole text, or put it below a `|`."),
)


def likely_cause(line: str) -> str | None:
    """For a line on which YAML gave up."""
    return next((cause for sign, cause in _CAUSES if re.search(sign, line[:_LOOKED_AT])), None)

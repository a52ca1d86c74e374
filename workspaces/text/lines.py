"""Makes one line of any text, for titles and steps."""

from workspaces.text.secrets import mask_and_cut

_MOST_WORDS = 10_000


def single_spaced(text: str) -> str:
    """For a line that is then held to a limit. Far past any, the rest is not worth splitting."""
    return " ".join(text.split(maxsplit=_MOST_WORDS))


def headline(text: str, *, limit: int = 120) -> str:
    """The first line that says something."""
    line = " ".join(text.lstrip()[: limit * 4].partition("\n")[0].split()).lstrip("# ")
    if line.startswith("**") and line.endswith("**") and line.count("**") == 2:
        line = line[2:-2]
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def masked_line(text: str, *, limit: int) -> str:
    """The whole text on one line, with its secrets masked, cut to the limit."""
    return " ".join(mask_and_cut(text.strip(), limit=limit).split())

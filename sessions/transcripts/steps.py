"""Says in one line what a tool call does. A hook imports this, so it loads next to nothing."""

from sessions.transcripts.wordings import (
    EDIT,
    NOTEBOOK_EDIT,
    PATCH,
    RUN,
    WRITE,
    patch_in,
    patch_summary,
    readable_name,
    subject_of,
    wording_of,
)

# Far more than a step shows, so that the screen sees the whole of a secret that lies across a cut.
_SUBJECT_CHARS = 10_000


def step_for(*, tool: str, arguments: object, places: dict[str, str] | None = None) -> str:
    """A step such as "Ran make test". The caller masks it, and only then cuts it to length.

    `places` has short names for folders, such as "~". Paths in the one named "." are relative.
    """
    return _one_line(*_verb_and_subject(tool, arguments, places=places or {}))


def attempt_for(*, tool: str, arguments: object, places: dict[str, str]) -> str:
    """A call that did not run, so with no past tense: "make test", or "Write cart.py"."""
    verb, subject = _verb_and_subject(tool, arguments, places=places)
    return _one_line("" if subject and verb == RUN.verb else readable_name(tool), subject)


def changes_files(tool: str) -> bool:
    """Whether the tool is one for editing. A shell command may change files too."""
    return wording_of(tool) in (EDIT, NOTEBOOK_EDIT, PATCH, WRITE)


def _verb_and_subject(tool: str, arguments: object, *, places: dict[str, str]) -> tuple[str, str]:
    wording = wording_of(tool)
    if patch := patch_in(arguments, wording=wording):
        verb, paths = patch_summary(patch)
        return verb, ", ".join(_short_path(path, places=places) for path in paths)
    if isinstance(arguments, dict):
        name, subject = subject_of(arguments, wording=wording)
        is_path = name.lower().endswith("path")
        return wording.verb, _short_path(subject, places=places) if is_path else subject
    return wording.verb, arguments if isinstance(arguments, str) else ""


def _short_path(path: str, *, places: dict[str, str]) -> str:
    for folder in sorted(places, key=len, reverse=True):
        if f"{path}/".startswith(f"{folder}/"):
            return (places[folder] + path.removeprefix(folder).rstrip("/")).removeprefix("./")
    return path


def _one_line(verb: str, subject: str) -> str:
    return " ".join(f"{verb} {subject[:_SUBJECT_CHARS]}".split())

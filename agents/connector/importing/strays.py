"""Says where the sessions of no enrolled repository were recorded, and how to send them."""

from collections import defaultdict

from agents.connector.importing.finding import TranscriptFile
from agents.connector.terminal.output import counted, with_tilde
from sessions.transcripts.places import gemini_folder

FOLDERS_SHOWN = 5


def explain_stray(file: TranscriptFile, *, project: str) -> str:
    return (
        f"{file.path}: it was recorded in {_folder_of(file)}, which is not a connected "
        f"repository. Add `--project {project}` to send it to that project."
    )


def list_strays(files: list[TranscriptFile], *, project: str) -> list[str]:
    """The folders with the most sessions, each with the newest of its transcripts."""
    if not files:
        return []
    by_folder = defaultdict(list)
    for file in files:
        by_folder[_folder_of(file)].append(file.path)
    largest = sorted(by_folder.items(), key=lambda item: -len(item[1]))[:FOLDERS_SHOWN]
    lines = [
        f"  {folder} ({len(paths):,}), such as {with_tilde(paths[-1])}" for folder, paths in largest
    ]
    if more := len(by_folder) - len(largest):
        lines.append(f"  and {counted(more, noun='more folder')}")
    return [
        "The sessions of other repositories were recorded in:",
        *lines,
        f"To send a transcript, or all in a folder: watchkeep import PATH --project {project}",
    ]


def _folder_of(file: TranscriptFile) -> str:
    is_gemini = file.origin.harness == "gemini" and not file.origin.export
    folder = gemini_folder(file.path) if is_gemini else file.origin.folder
    return with_tilde(folder) if folder else "an unknown folder"

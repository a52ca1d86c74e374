"""What an import did with each file."""

from dataclasses import dataclass, field

from workspaces.errors import Refusal
from workspaces.text.secrets import mask_secrets

LONGEST_NAME = 500


@dataclass(frozen=True, kw_only=True)
class Skipped:
    file: str
    code: str
    reason: str


@dataclass(kw_only=True)
class Report:
    dry_run: bool = False
    top_folder: str = ""  # which wrapped all else, and was left out of the paths
    created: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    differing: list[str] = field(default_factory=list)  # and left as they were
    unchanged: int = 0
    folders: int = 0  # new and empty
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, name: str, refusal: Refusal) -> None:
        reason = shown(refusal.message)
        self.skipped.append(Skipped(file=shown(name), code=refusal.code, reason=reason))

    @property
    def summary(self) -> str:
        counts = {
            "new": len(self.created),
            "replaced": len(self.replaced),
            "unchanged": self.unchanged,
            "different and left alone": len(self.differing),
            "skipped": len(self.skipped),
            "new empty folder" if self.folders == 1 else "new empty folders": self.folders,
        }
        told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        return f"{told or 'Nothing to import'}."


def shown(name: str) -> str:
    """A file's name may hold a secret too, or what steers a terminal."""
    masked = "/".join(map(mask_secrets, mask_secrets(name).split("/")))
    return "".join(c if c.isprintable() else "\ufffd" for c in masked[:LONGEST_NAME])

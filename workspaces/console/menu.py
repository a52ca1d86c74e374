"""What the console's index and sidebar list."""

from dataclasses import dataclass
from enum import StrEnum


class Section(StrEnum):
    HISTORY = "What is kept"
    PEOPLE = "Who has access"
    SPEND = "Spend and alerts"
    RECORDS = "What happened"
    SERVER = "The whole server"


@dataclass(frozen=True)
class MenuItem:
    section: Section
    place: int  # within its section, which several apps may add to
    title: str
    line: str

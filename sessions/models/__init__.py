"""Sessions and their entries, what they are about, and how long they are kept."""

from sessions.models.edits import FileEdit
from sessions.models.entries import Entry, EntryKind
from sessions.models.retention import Cleanup, RetentionPolicy, Tombstone
from sessions.models.search import IndexedEntry, WaitingEntry
from sessions.models.sessions import Harness, Outcome, Participant, RunKind, Session, session_access
from sessions.models.work import PullRequest, PullRequestState, Review, ReviewVerdict, Task

__all__ = [
    "Cleanup",
    "Entry",
    "EntryKind",
    "FileEdit",
    "Harness",
    "IndexedEntry",
    "Outcome",
    "Participant",
    "PullRequest",
    "PullRequestState",
    "RetentionPolicy",
    "Review",
    "ReviewVerdict",
    "RunKind",
    "Session",
    "Task",
    "Tombstone",
    "WaitingEntry",
    "session_access",
]

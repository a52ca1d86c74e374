"""Memories, notes and context with their versions, decisions, and what was given of them."""

from memory.models.briefings import Briefing, BriefingItem, Reason, Recall
from memory.models.context import Context, ContextVersion
from memory.models.decisions import Decision, DecisionCounter, DecisionStatus
from memory.models.memories import Kind, Memory, Origin, Rule, Status, Version, WriteReceipt
from memory.models.note_terms import NoteTerms
from memory.models.notes import Folder, Note, NoteChange, NoteVersion, Reference
from memory.models.repositories import Repository
from memory.models.sources import Evidence, Source
from memory.models.vectors import Vector

__all__ = [
    "Briefing",
    "BriefingItem",
    "Context",
    "ContextVersion",
    "Decision",
    "DecisionCounter",
    "DecisionStatus",
    "Evidence",
    "Folder",
    "Kind",
    "Memory",
    "Note",
    "NoteChange",
    "NoteTerms",
    "NoteVersion",
    "Origin",
    "Reason",
    "Recall",
    "Reference",
    "Repository",
    "Rule",
    "Source",
    "Status",
    "Vector",
    "Version",
    "WriteReceipt",
]

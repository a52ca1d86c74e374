"""Reads conversations in the form of snap-research/LoCoMo's locomo10.json."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from benchmarks.figures import Options, Unavailable

_TEAM = """
tokens = [{{ name = "dev", user = "dev", kind = "personal" }}]
workspaces = [{{ slug = "acme", members = {{ dev = "admin" }}, projects = [{projects}] }}]
"""


class Session(NamedTuple):
    name: str
    at: datetime
    turns: dict[str, str]  # by id


class Conversation(NamedTuple):
    name: str
    sessions: list[Session]
    turns: dict[str, str]  # of all its sessions
    questions: list[tuple[str, set[str]]]  # with the ids of their evidence


def conversations(options: Options) -> list[Conversation]:
    if not options.locomo:
        raise Unavailable("It needs --locomo.")
    samples = json.loads(options.locomo.read_text())
    return [_conversation(sample) for sample in samples[: 1 if options.brief else None]]


def team_for(some: list[Conversation]) -> str:
    """A project for each."""
    slugs = [*(conversation.name for conversation in some), "api"]
    return _TEAM.format(projects=", ".join(f'{{ slug = "{slug}" }}' for slug in slugs))


def _conversation(sample: dict[str, Any]) -> Conversation:
    sessions = list(_sessions(sample["conversation"]))
    turns = {turn: text for session in sessions for turn, text in session.turns.items()}
    questions = [
        (qa["question"], evidence)
        for qa in sample["qa"]
        if qa["category"] <= 4
        and (evidence := turns.keys() & re.findall(r"D\d+:\d+", " ".join(qa["evidence"])))
    ]
    return Conversation(sample["sample_id"], sessions, turns, questions)


def _sessions(conversation: dict[str, Any]) -> Iterator[Session]:
    for name, turns in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            written = conversation[f"{name}_date_time"]
            at = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            texts = {turn["dia_id"]: f"{turn['speaker']}: {turn['text']}" for turn in turns}
            yield Session(name, at, texts)

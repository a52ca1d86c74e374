"""Memories and questions about made-up software projects. They are model-labelled."""

import tomllib
from pathlib import Path

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def halves(outcomes: list[bool]) -> str:
    """Thresholds were tuned on every other one."""
    tuned_on, held_out = (f"{sum(half)} of {len(half)}" for half in (outcomes[::2], outcomes[1::2]))
    return f"{held_out} held out, {tuned_on} tuned on"

"""Memories and questions about made-up software projects. They are model-labelled."""

import tomllib
from pathlib import Path

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())

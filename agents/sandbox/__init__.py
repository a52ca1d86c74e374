"""Runs programs in bubblewrap, around one folder. Imports no Django."""

from agents.sandbox.availability import problem
from agents.sandbox.errors import SandboxError
from agents.sandbox.processes import Process
from agents.sandbox.programs import Program, locate
from agents.sandbox.removal import remove
from agents.sandbox.sandbox import Finished, Sandbox

__all__ = [
    "Finished",
    "Process",
    "Program",
    "Sandbox",
    "SandboxError",
    "locate",
    "problem",
    "remove",
]
